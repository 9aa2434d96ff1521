package dev.credence.message;

import org.jspecify.annotations.Nullable;

/**
 * An input that could not be used. What was refused after summing has no topic, partition or
 * offset.
 *
 * @param reason the {@linkplain Reason#code code} of a {@link Reason}
 * @param value the start of the input, at most 4 KB
 */
public record Reject(
    String reason,
    String message,
    @Nullable String topic,
    @Nullable Integer partition,
    @Nullable Long offset,
    @Nullable String value) {}
