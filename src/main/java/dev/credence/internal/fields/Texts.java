package dev.credence.internal.fields;

import dev.credence.message.BadInput;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bytes at one place into text. Keys, arms and outcomes come again and again, so it
 * remembers short texts, which then need no copying and no hashing.
 */
final class Texts {
  private static final int SLOT_BITS = 12;
  private static final int LONGEST_REMEMBERED = 48;

  /** A reader of a few records is spared the table. */
  private static final int USES_BEFORE_REMEMBERING = 64;

  @SuppressWarnings("ArrayRecordComponent")
  private record Known(byte[] bytes, String text) {}

  private @Nullable Known @Nullable [] known;
  private int uses;

  /** Throws {@link BadInput} if the bytes are not UTF-8. */
  String of(byte[] bytes, int from, int to) {
    if (known == null && ++uses > USES_BEFORE_REMEMBERING) {
      known = new Known[1 << SLOT_BITS];
    }
    if (known == null || to - from > LONGEST_REMEMBERED) {
      return Utf8.decode(bytes, from, to, "a text");
    }
    int hash = 0;
    for (int i = from; i < to; i++) {
      hash = 31 * hash + bytes[i];
    }
    int slot = (hash * 0x9e3779b9) >>> (Integer.SIZE - SLOT_BITS);
    Known entry = known[slot];
    if (entry == null || !Arrays.equals(entry.bytes, 0, entry.bytes.length, bytes, from, to)) {
      entry =
          new Known(Arrays.copyOfRange(bytes, from, to), Utf8.decode(bytes, from, to, "a text"));
      known[slot] = entry;
    }
    return entry.text;
  }
}
