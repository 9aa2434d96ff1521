package dev.credence.streams;

import dev.credence.engine.Repeat;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the observations in short values. Events with no time or id repeat byte for byte, and
 * looking one up costs a tenth of parsing it. Where values do not repeat, it mostly rests.
 */
final class RepeatedValues {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final int SLOT_BITS = 14;
  private static final int LONGEST = 128;

  /** Enough to fill the slots, so that a cold start does not look like values that never repeat. */
  private static final int LOOKUPS_JUDGED = 8 << SLOT_BITS;

  private static final int RECORDS_OF_REST = 8 * LOOKUPS_JUDGED;

  // The hashes lie apart, so that a miss touches little memory. An empty slot's hash is 0.
  private int[] hashes = {};
  private byte[][] values = {};
  private Repeat[] repeats = {};

  private int lookups;
  private int misses;
  private int restingFor;

  /** Fills in the repeats of the records that have one, and returns the other records. */
  List<ConsumerRecord<byte[], byte[]>> sift(
      List<ConsumerRecord<byte[], byte[]>> records, @Nullable Repeat[] found) {
    if (restingFor > 0 || hashes.length == 0) {
      restingFor = Math.max(0, restingFor - found.length);
      return records;
    }
    List<ConsumerRecord<byte[], byte[]>> unknown = new ArrayList<>();
    for (int i = 0; i < found.length; i++) {
      found[i] = find(records.get(i).value());
      if (found[i] == null) {
        unknown.add(records.get(i));
      }
    }
    judge(found.length, unknown.size());
    return unknown;
  }

  private @Nullable Repeat find(byte @Nullable [] value) {
    if (value == null || !fits(value)) {
      return null;
    }
    int slot = slotOf(value, hash(value));
    return slot < 0 ? null : repeats[slot];
  }

  /** A value lies in one of two neighbouring slots. Returns -1 if it is in neither. */
  private int slotOf(byte[] value, int hash) {
    int first = hash >>> (Integer.SIZE - SLOT_BITS);
    int slot = hashes[first] == hash ? first : first ^ 1;
    return hashes[slot] == hash && same(values[slot], value) ? slot : -1;
  }

  private void judge(int moreLookups, int moreMisses) {
    lookups += moreLookups;
    misses += moreMisses;
    if (lookups > LOOKUPS_JUDGED) {
      restingFor = lookups - misses < lookups / 3 ? RECORDS_OF_REST : 0;
      lookups = 0;
      misses = 0;
    }
  }

  /** Only some misses get a slot, so that rare values seldom push out a common one. */
  boolean admits(byte[] value) {
    return restingFor == 0 && fits(value) && ThreadLocalRandom.current().nextInt(8) == 0;
  }

  void remember(byte[] value, @Nullable Repeat repeat) {
    if (repeat == null) {
      return;
    }
    if (hashes.length == 0) {
      hashes = new int[1 << SLOT_BITS];
      values = new byte[hashes.length][];
      repeats = new Repeat[hashes.length];
    }
    int hash = hash(value);
    if (slotOf(value, hash) < 0) {
      int first = hash >>> (Integer.SIZE - SLOT_BITS);
      int slot =
          hashes[first] == 0
                  || (hashes[first ^ 1] != 0 && ThreadLocalRandom.current().nextBoolean())
              ? first
              : first ^ 1;
      hashes[slot] = hash;
      values[slot] = value;
      repeats[slot] = repeat;
    }
  }

  private static boolean fits(byte[] value) {
    return value.length >= Long.BYTES && value.length <= LONGEST;
  }

  /** Never 0. */
  private static int hash(byte[] value) {
    long hash = (word(value, value.length - Long.BYTES) ^ (value.length * MIXER)) * MIXER;
    for (int i = 0; i + Long.BYTES < value.length; i += Long.BYTES) {
      hash = (Long.rotateLeft(hash, 29) ^ word(value, i)) * MIXER;
    }
    return (int) (hash >>> Integer.SIZE) | 1;
  }

  /**
   * {@code Arrays.equals} branches on the odd bytes at the end, which costs a third of a lookup.
   */
  private static boolean same(byte[] first, byte[] second) {
    if (first.length != second.length) {
      return false;
    }
    int last = first.length - Long.BYTES;
    long difference = word(first, last) ^ word(second, last);
    for (int i = 0; i < last; i += Long.BYTES) {
      difference |= word(first, i) ^ word(second, i);
    }
    return difference == 0;
  }

  private static long word(byte[] value, int at) {
    return (long) LONGS.get(value, at);
  }
}
