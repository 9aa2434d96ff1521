package dev.credence.internal.fields;

import static dev.credence.internal.fields.JsonStrings.GIVE_UP;
import static dev.credence.internal.fields.JsonStrings.at;

/**
 * Finds where JSON's scalars end, for {@link JsonScanner}. Each method takes the position at which
 * one starts, and returns the one after it.
 */
final class JsonScalars {
  private static final long TRUE = 0x65757274L;
  private static final long FALSE = 0x65736c6166L;
  private static final long NULL = 0x6c6c756eL;
  private static final long ZEROS = 0x3030303030303030L;

  private JsonScalars() {}

  static int stringEnd(byte[] json, int from) {
    int plainEnd = JsonStrings.plainEnd(json, from + 1);
    int quote = at(json, plainEnd) == '"' ? plainEnd : JsonStrings.end(json, plainEnd, true);
    return quote == GIVE_UP ? GIVE_UP : quote + 1;
  }

  /** Passes over true, false or null. */
  static int wordEnd(byte[] json, int from) {
    long word = Words.at(json, from);
    if ((word & 0xFF_FFFF_FFFFL) == FALSE) {
      return from + "false".length();
    }
    return (int) word == TRUE || (int) word == NULL ? from + "true".length() : GIVE_UP;
  }

  static int numberEnd(byte[] json, int from) {
    int end = wholeEnd(json, at(json, from) == '-' ? from + 1 : from);
    return end != GIVE_UP && goesOn(json, end) ? fractionEnd(json, end) : end;
  }

  /** Passes over a number's digits before any point. Only a zero itself may start with one. */
  static int wholeEnd(byte[] json, int from) {
    int end = digits(json, from);
    return end > from + 1 && json[from] == '0' ? GIVE_UP : end;
  }

  /** Returns true if a fraction or an exponent starts here. */
  static boolean goesOn(byte[] json, int position) {
    int next = at(json, position);
    return next == '.' || (next | 0x20) == 'e';
  }

  private static int fractionEnd(byte[] json, int from) {
    int end = at(json, from) == '.' ? digits(json, from + 1) : from;
    if (end != GIVE_UP && (at(json, end) | 0x20) == 'e') {
      return digits(json, at(json, end + 1) == '+' || at(json, end + 1) == '-' ? end + 2 : end + 1);
    }
    return end;
  }

  /** Passes over one digit or more. */
  private static int digits(byte[] json, int from) {
    for (int position = from; ; position += Long.BYTES) {
      // This turns the digits into the bytes from 0 to 9, and the sum then sets the top bit of
      // every other.
      long word = Words.at(json, position) ^ ZEROS;
      long others = ((word + 0x7676767676767676L) | word) & 0x8080808080808080L;
      if (others != 0) {
        int end = position + (Long.numberOfTrailingZeros(others) >>> 3);
        return end == from ? GIVE_UP : end;
      }
    }
  }

  /** Returns the number that from one to sixteen digits spell. */
  static long whole(byte[] json, int from, int to) {
    return to - from <= Long.BYTES
        ? eightDigits(json, from, to)
        : eightDigits(json, from, to - Long.BYTES) * 100_000_000
            + eightDigits(json, to - Long.BYTES, to);
  }

  /** Joins neighbouring digits into pairs, the pairs into fours, and those into one number. */
  private static long eightDigits(byte[] json, int from, int to) {
    long ones = (Words.at(json, from) ^ ZEROS) << (Long.SIZE - Byte.SIZE * (to - from));
    long pairs = (10 * ones + (ones >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (100 * pairs + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (10_000 * fours + (fours >>> 32)) & 0xFFFFFFFFL;
  }
}
