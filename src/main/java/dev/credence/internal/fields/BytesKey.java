package dev.credence.internal.fields;

import java.util.Arrays;

/**
 * Some bytes, which can be compared with a range of a record without copying that. Most are short,
 * and two words then tell them apart.
 */
@SuppressWarnings("ArrayRecordComponent")
record BytesKey<V>(long head, long tail, int length, byte[] bytes, V value) {
  static <V> BytesKey<V> of(byte[] bytes, V value) {
    return new BytesKey<>(
        Words.head(bytes, 0, bytes.length),
        Words.tail(bytes, 0, bytes.length),
        bytes.length,
        bytes,
        value);
  }

  /** Returns a hash that has this many bits. */
  static int hash(long head, long tail, int bits) {
    return (int) (((head + 31 * tail) * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - bits));
  }

  /** Takes a range with its head and tail. */
  boolean matches(long otherHead, long otherTail, byte[] other, int from, int to) {
    return head == otherHead
        && tail == otherTail
        && length == to - from
        && (length <= 2 * Long.BYTES || Arrays.equals(bytes, 0, length, other, from, to));
  }
}
