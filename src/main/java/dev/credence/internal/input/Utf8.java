package dev.credence.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Decodes strictly. Jackson lets some malformed bytes through, which could merge two keys. */
public final class Utf8 {
  private Utf8() {}

  public static String decode(byte[] bytes, String what) {
    if (isAscii(bytes, bytes.length)) {
      return new String(bytes, UTF_8);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new BadInput(Reason.BAD_ENCODING, what + " is not UTF-8");
    }
  }

  static boolean isAscii(byte[] bytes, int length) {
    ByteBuffer words = ByteBuffer.wrap(bytes);
    long bits = 0;
    int i = 0;
    for (; i + Long.BYTES <= length; i += Long.BYTES) {
      bits |= words.getLong(i);
    }
    for (; i < length; i++) {
      bits |= bytes[i];
    }
    return (bits & 0x8080808080808080L) == 0;
  }
}
