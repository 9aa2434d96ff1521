package dev.credence.internal.settings;

import dev.credence.internal.input.Mapping;

/**
 * A topic to read, and how.
 *
 * @param fromLatest whether the first start skips what the topic holds already
 */
public record Input(String topic, boolean fromLatest, Mapping mapping) {}
