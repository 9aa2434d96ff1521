package dev.credence.engine;

import dev.credence.message.Event;
import dev.credence.message.Reason;
import org.jspecify.annotations.Nullable;

/** A well-formed event that turned out to be unusable. Summed counts have no one origin. */
public record Refusal(Reason reason, String message, @Nullable Origin origin, Event event) {}
