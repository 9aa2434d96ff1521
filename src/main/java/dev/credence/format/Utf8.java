package dev.credence.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Strict decoding. Jackson lets some malformed bytes through, which could merge two keys. */
final class Utf8 {
  private Utf8() {}

  static String decode(byte[] bytes, String what) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new BadInput(Reason.BAD_ENCODING, what + " is not UTF-8");
    }
  }

  static boolean isAscii(byte[] bytes, int length) {
    int highBits = 0;
    for (int i = 0; i < length; i++) {
      highBits |= bytes[i];
    }
    return highBits >= 0;
  }
}
