package dev.credence.internal.schema;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a registry has under a schema id.
 *
 * @param schema absent for JSON Schema, whose records need none to be read
 * @param problem why the id's records cannot be read, if they cannot
 */
public record Registered(@Nullable BinarySchema schema, @Nullable String problem) {
  /** A framed value starts with a zero and its schema's id. */
  public static final int HEADER_BYTES = 5;

  static final Registered JSON = new Registered(null, null);

  /** Returns true if a value is in Confluent's framing. No JSON starts with a zero. */
  static boolean isFramed(byte[] bytes, int from, int to) {
    return to - from >= HEADER_BYTES && bytes[from] == 0;
  }

  public static int idOf(byte[] framed) {
    return ByteBuffer.wrap(framed).getInt(1);
  }
}
