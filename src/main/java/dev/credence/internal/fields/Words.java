package dev.credence.internal.fields;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads bytes eight at a time. The first byte is a word's lowest. */
final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  /** Returns the eight bytes from a position, with zeros for any past the array's end. */
  static long at(byte[] bytes, int position) {
    return position <= bytes.length - Long.BYTES
        ? (long) LONGS.get(bytes, position)
        : nearEnd(bytes, position);
  }

  private static long nearEnd(byte[] bytes, int position) {
    int left = bytes.length - position;
    if (left > 0 && bytes.length >= Long.BYTES) {
      return (long) LONGS.get(bytes, bytes.length - Long.BYTES) >>> (Long.SIZE - Byte.SIZE * left);
    }
    long word = 0;
    for (int i = bytes.length - 1; i >= position; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }

  /** Returns the first eight bytes of a range, with zeros for any that it lacks. */
  static long head(byte[] bytes, int from, int to) {
    return to - from >= Long.BYTES
        ? at(bytes, from)
        : at(bytes, from) & ((1L << (Byte.SIZE * (to - from))) - 1);
  }

  /** Returns the last eight bytes of a range, or 0 if its head has them all. */
  static long tail(byte[] bytes, int from, int to) {
    return to - from > Long.BYTES ? at(bytes, to - Long.BYTES) : 0;
  }
}
