package dev.credence.format;

import dev.credence.message.Event;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the events of short values. Events with no time or id repeat byte for byte, and looking
 * one up costs a tenth of parsing it. Where values do not repeat, it rests for most batches.
 */
final class RepeatedValues {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final int SLOT_BITS = 13;
  private static final int LONGEST = 128;
  private static final int BATCHES_OF_REST = 30;

  /** Enough to fill the slots, so that a cold start does not look like values that never repeat. */
  private static final int LOOKUPS_JUDGED = 8 << SLOT_BITS;

  @SuppressWarnings("ArrayRecordComponent")
  private record Entry(byte[] value, List<Event> events) {}

  private @Nullable Entry[] slots = {};
  private int lookups;
  private int hits;
  private int restingFor;

  void startBatch() {
    if (lookups > LOOKUPS_JUDGED) {
      restingFor = hits < lookups / 3 ? BATCHES_OF_REST : 0;
      lookups = 0;
      hits = 0;
    } else if (restingFor > 0) {
      restingFor--;
    }
  }

  @Nullable List<Event> find(byte[] value) {
    if (!isWorthIt(value) || slots.length == 0) {
      return null;
    }
    lookups++;
    Entry entry = slots[slotOf(value)];
    if (entry == null || !Arrays.equals(entry.value, value)) {
      return null;
    }
    hits++;
    return entry.events;
  }

  void remember(byte[] value, List<Event> events) {
    // Only some misses take a slot, so that rare values seldom push out a common one.
    if (isWorthIt(value) && ThreadLocalRandom.current().nextInt(8) == 0) {
      if (slots.length == 0) {
        slots = new Entry[1 << SLOT_BITS];
      }
      slots[slotOf(value)] = new Entry(value, List.copyOf(events));
    }
  }

  private boolean isWorthIt(byte[] value) {
    return restingFor == 0 && value.length >= Long.BYTES && value.length <= LONGEST;
  }

  private static int slotOf(byte[] value) {
    long hash = (long) LONGS.get(value, value.length - Long.BYTES) * MIXER;
    for (int i = 0; i + Long.BYTES < value.length; i += Long.BYTES) {
      hash = (Long.rotateLeft(hash, 29) ^ (long) LONGS.get(value, i)) * MIXER;
    }
    return (int) (hash >>> (Long.SIZE - SLOT_BITS));
  }
}
