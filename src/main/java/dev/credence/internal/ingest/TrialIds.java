package dev.credence.internal.ingest;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * The packed form of a trial id. Most ids are UUIDs, whose text does not compress and would be most
 * of what attribution writes. So a UUID is written as the empty text, which no id is, and its 16
 * bytes.
 */
public final class TrialIds {
  private static final int UUID_LENGTH = 36;

  /**
   * The value of each ASCII character as a digit, or -1. A capital is none, as it would be read
   * back as a small letter.
   */
  private static final int[] DIGITS =
      IntStream.range(0, 128).map("0123456789abcdef"::indexOf).toArray();

  private TrialIds() {}

  public static Packer write(String id, Packer out) {
    if (!hasDashes(id)) {
      return out.text(id);
    }
    long first = digits(id, 0, 8);
    long second = digits(id, 9, 13) << 16 | digits(id, 14, 18);
    long third = digits(id, 19, 23) << 16 | digits(id, 24, 28);
    long fourth = digits(id, 28, UUID_LENGTH);
    return (first | second | third | fourth) < 0
        ? out.text(id)
        : out.text("").word(first << 32 | second).word(third << 32 | fourth);
  }

  public static String read(Unpacker in) {
    String text = in.text();
    return text.isEmpty() ? new UUID(in.word(), in.word()).toString() : text;
  }

  private static boolean hasDashes(String id) {
    return id.length() == UUID_LENGTH
        && id.charAt(8) == '-'
        && id.charAt(13) == '-'
        && id.charAt(18) == '-'
        && id.charAt(23) == '-';
  }

  /** Reads up to eight hexadecimal digits. The result is negative if any is not one. */
  private static long digits(String id, int from, int to) {
    long value = 0;
    for (int i = from; i < to; i++) {
      value = value << 4 | DIGITS[Math.min(id.charAt(i), DIGITS.length - 1)];
    }
    return value;
  }
}
