package dev.credence.internal.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Decodes strictly. Jackson lets some malformed bytes through, which could merge two keys. */
public final class Utf8 {
  private Utf8() {}

  public static String decode(byte[] bytes, String what) {
    return decode(bytes, 0, bytes.length, what);
  }

  static String decode(byte[] bytes, int from, int to, String what) {
    if (isAscii(bytes, from, to)) {
      return new String(bytes, from, to - from, UTF_8);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)).toString();
    } catch (CharacterCodingException e) {
      throw new BadInput(Reason.BAD_ENCODING, what + " is not UTF-8");
    }
  }

  private static boolean isAscii(byte[] bytes, int from, int to) {
    long bits = 0;
    for (int i = from; i < to; i += Long.BYTES) {
      bits |= Words.head(bytes, i, to);
    }
    return (bits & 0x8080808080808080L) == 0;
  }
}
