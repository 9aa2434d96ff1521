package dev.credence.internal.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ordered store of bytes. Writes must commit together with the outputs and the input's offset.
 */
public interface Table {
  /** One entry. */
  @SuppressWarnings("ArrayRecordComponent")
  record Row(byte[] key, byte[] value) {}

  /** Returns the value of a key, if it has one. */
  byte @Nullable [] get(byte[] key);

  /** Sets the value of a key; null deletes it. */
  void put(byte[] key, byte @Nullable [] value);

  /** Returns the first rows whose keys are at least {@code from} and below {@code to}, in order. */
  List<Row> range(byte[] from, byte[] to, int limit);
}
