package dev.credence.internal.fields;

import dev.credence.message.BadInput;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bytes at one place into text. Keys, arms and outcomes come again and again, so it
 * remembers short texts, which then need no copying and no hashing.
 */
final class Texts {
  private static final int SLOT_BITS = 13;
  private static final int LONGEST_REMEMBERED = 64;

  /**
   * Only one miss in this many is remembered. So texts that never come again, such as ids, cost
   * little and seldom push a busy key out.
   */
  private static final int MISSES_FOR_EACH_ENTRY = 16;

  /** After this many misses in a row, only the texts that would be remembered are looked for. */
  private static final int MISSES_BEFORE_SAMPLING = 1000;

  private @Nullable BytesKey<String> @Nullable [] known;
  private long misses;

  /** Throws {@link BadInput} if the bytes are not UTF-8. */
  String of(byte[] bytes, int from, int to) {
    if (misses > MISSES_BEFORE_SAMPLING && (misses + 1) % MISSES_FOR_EACH_ENTRY != 0) {
      misses++;
      return Utf8.decode(bytes, from, to, "a text");
    }
    long head = Words.head(bytes, from, to);
    long tail = Words.tail(bytes, from, to);
    int slot = BytesKey.hash(head, tail, SLOT_BITS);
    BytesKey<String> entry = known == null ? null : known[slot];
    if (entry == null || !entry.matches(head, tail, bytes, from, to)) {
      return miss(slot, bytes, from, to);
    }
    // A hit ends the sampling. The remainder stays, so that every sixteenth miss is still
    // remembered.
    misses &= MISSES_FOR_EACH_ENTRY - 1;
    return entry.value();
  }

  @SuppressWarnings("unchecked")
  private String miss(int slot, byte[] bytes, int from, int to) {
    String text = Utf8.decode(bytes, from, to, "a text");
    if (++misses % MISSES_FOR_EACH_ENTRY == 0 && to - from <= LONGEST_REMEMBERED) {
      known = known != null ? known : (BytesKey<String>[]) new BytesKey<?>[1 << SLOT_BITS];
      known[slot] = BytesKey.of(Arrays.copyOfRange(bytes, from, to), text);
    }
    return text;
  }
}
