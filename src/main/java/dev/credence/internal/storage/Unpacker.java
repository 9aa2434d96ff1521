package dev.credence.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a versioned value that a {@link Packer} wrote. */
public final class Unpacker {
  private final byte[] bytes;
  private int position;

  public Unpacker(Format format, byte[] bytes) {
    this.bytes = bytes;
    if (oneByte() > format.version) {
      throw new NewerFormat(format, version());
    }
  }

  /** Returns the version that the value was written in. */
  public int version() {
    return bytes[0] & 0xFF;
  }

  public boolean hasMore() {
    return position < bytes.length;
  }

  public int oneByte() {
    return bytes[position++] & 0xFF;
  }

  public boolean flag() {
    return oneByte() != 0;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public long signed() {
    long value = number();
    return value >>> 1 ^ -(value & 1);
  }

  public int count() {
    return Math.toIntExact(number());
  }

  public double real() {
    return Double.longBitsToDouble(Long.reverseBytes(number()));
  }

  public long word() {
    position += Long.BYTES;
    return ByteBuffer.wrap(bytes).getLong(position - Long.BYTES);
  }

  public String text() {
    int length = count();
    position += length;
    return length == 0 ? "" : new String(bytes, position - length, length, UTF_8);
  }

  public @Nullable String optionalText() {
    String text = text();
    return text.isEmpty() ? null : text;
  }

  public List<String> texts() {
    return list(Unpacker::text);
  }

  public <T> List<T> list(Function<Unpacker, T> item) {
    int count = count();
    return count == 0 ? List.of() : Stream.generate(() -> item.apply(this)).limit(count).toList();
  }

  public long[] numbers() {
    long[] values = new long[count()];
    Arrays.setAll(values, i -> number());
    return values;
  }

  public byte[] block() {
    int length = count();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  /** Reads items to the end of the value. */
  public <T> List<T> rest(Function<Unpacker, T> item) {
    List<T> items = new ArrayList<>();
    while (hasMore()) {
      items.add(item.apply(this));
    }
    return items;
  }
}
