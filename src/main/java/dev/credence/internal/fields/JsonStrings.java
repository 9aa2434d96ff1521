package dev.credence.internal.fields;

import java.util.HexFormat;

/**
 * Finds where JSON's strings end, for {@link JsonScanner}. Positions are those after the opening
 * quote, and of the closing one.
 */
final class JsonStrings {
  /** In place of a position: this is not plainly valid. */
  static final int GIVE_UP = -1;

  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final long EACH_BYTE = 0x0101010101010101L;

  private JsonStrings() {}

  /** Returns a byte, or past the end a zero, which is valid nowhere in JSON. */
  static int at(byte[] json, int position) {
    return position < json.length ? json[position] : 0;
  }

  /**
   * Returns the position of the first quote, backslash, control character or byte that is not
   * ASCII.
   */
  static int plainEnd(byte[] json, int from) {
    for (int position = from; ; position += Long.BYTES) {
      long word = Words.at(json, position);
      // The first change leaves a control character or a quote below 0x21, and the second makes a
      // backslash zero. A byte that is less than what is taken from it gets its top bit set, and
      // one that is not ASCII keeps it in one of the two. That can spoil the bytes after it, but
      // only the first matters.
      long stops =
          (((word ^ (2 * EACH_BYTE)) - 0x21 * EACH_BYTE)
                  | ((word ^ ('\\' * EACH_BYTE)) - EACH_BYTE))
              & (EACH_BYTE << 7);
      if (stops != 0) {
        return position + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
  }

  /** Jackson has rules of its own for the escapes in a name, so those are left to it. */
  static int nameEnd(byte[] json, int from) {
    int end = plainEnd(json, from);
    return at(json, end) == '"' ? end : end(json, end, false);
  }

  static int end(byte[] json, int from, boolean withEscapes) {
    int position = from;
    while (at(json, position) != '"') {
      position =
          withEscapes && at(json, position) == '\\'
              ? escape(json, position + 1)
              : character(json, position);
      if (position == GIVE_UP) {
        return GIVE_UP;
      }
      position = plainEnd(json, position);
    }
    return position;
  }

  private static int escape(byte[] json, int from) {
    if (at(json, from) != 'u') {
      return ESCAPES.indexOf(at(json, from)) < 0 ? GIVE_UP : from + 1;
    }
    for (int i = 1; i <= 4; i++) {
      if (!HexFormat.isHexDigit(at(json, from + i))) {
        return GIVE_UP;
      }
    }
    return from + 5;
  }

  /**
   * Passes over a character of several bytes. UTF-8 allows only the shortest spelling of each, and
   * no surrogates.
   */
  private static int character(byte[] json, int from) {
    int length = Integer.numberOfLeadingZeros(~at(json, from) << 24);
    if (length < 2 || length > 4) {
      return GIVE_UP;
    }
    int code = json[from] & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      if ((at(json, from + i) & 0xC0) != 0x80) {
        return GIVE_UP;
      }
      code = code << 6 | (json[from + i] & 0x3F);
    }
    int shortest = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    return shortest == length
            && code <= Character.MAX_CODE_POINT
            && (code < Character.MIN_SURROGATE || code > Character.MAX_SURROGATE)
        ? from + length
        : GIVE_UP;
  }

  /** Takes a text whose escapes are known to be valid. */
  static String unescape(String text) {
    StringBuilder plain = new StringBuilder(text.length());
    int done = 0;
    for (int slash = text.indexOf('\\'); slash >= 0; slash = text.indexOf('\\', done)) {
      boolean isCode = text.charAt(slash + 1) == 'u';
      plain
          .append(text, done, slash)
          .append(
              isCode
                  ? (char) HexFormat.fromHexDigits(text, slash + 2, slash + 6)
                  : ESCAPED.charAt(ESCAPES.indexOf(text.charAt(slash + 1))));
      done = slash + (isCode ? 6 : 2);
    }
    return plain.append(text, done, text.length()).toString();
  }
}
