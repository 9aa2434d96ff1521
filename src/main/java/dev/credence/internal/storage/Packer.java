package dev.credence.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes the compact binary form of stored rows and internal records; see {@link Unpacker}. */
public final class Packer {

  private byte[] bytes = new byte[48];
  private int size;

  public static Packer of(Format format) {
    return new Packer().oneByte(format.version);
  }

  public Packer oneByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
    return this;
  }

  public Packer flag(boolean value) {
    return oneByte(value ? 1 : 0);
  }

  /** Writes seven bits to a byte, so that a small count takes one byte. */
  public Packer number(long value) {
    reserve(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  /** Writes a number that may be negative, so that one near zero is short. */
  public Packer signed(long value) {
    return number(value << 1 ^ value >> 63);
  }

  /**
   * Writes a double with its bytes reversed, which makes a whole number short, as it ends in zero
   * bytes.
   */
  public Packer real(double value) {
    return number(Long.reverseBytes(Double.doubleToLongBits(value)));
  }

  /** Writes all eight bytes of a number whose bits are random. */
  public Packer word(long value) {
    reserve(Long.BYTES);
    ByteBuffer.wrap(bytes).putLong(size, value);
    size += Long.BYTES;
    return this;
  }

  /** Names are never empty, so the empty text stands for none. */
  public Packer text(@Nullable String value) {
    return value == null ? number(0) : block(value.getBytes(UTF_8));
  }

  public Packer texts(Collection<String> values) {
    return list(values, (value, out) -> out.text(value));
  }

  public <T> Packer list(Collection<T> items, BiConsumer<T, Packer> writer) {
    number(items.size());
    items.forEach(item -> writer.accept(item, this));
    return this;
  }

  public Packer numbers(long[] values) {
    number(values.length);
    LongStream.of(values).forEach(this::number);
    return this;
  }

  public Packer block(byte[] value) {
    return number(value.length).raw(value);
  }

  public Packer raw(byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, bytes, size, value.length);
    size += value.length;
    return this;
  }

  public int size() {
    return size;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  /** Makes room for more bytes. */
  public Packer reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }
    return this;
  }
}
