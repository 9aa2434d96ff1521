package dev.credence.internal.settings;

import dev.credence.internal.input.Mapping;
import dev.credence.internal.schema.BinarySchema;
import org.jspecify.annotations.Nullable;

/**
 * A topic to read, and how.
 *
 * @param fromLatest whether the first start skips what the topic holds already
 * @param schema of the topic's values, if they are Avro or Protobuf with no framing
 */
public record Input(
    String topic, boolean fromLatest, Mapping mapping, @Nullable BinarySchema schema) {}
