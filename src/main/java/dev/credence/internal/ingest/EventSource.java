package dev.credence.internal.ingest;

import dev.credence.internal.output.Origin;

/** The record or the row that an event was read from. */
public interface EventSource {
  /** Returns the record's timestamp, or a negative number if it has none. */
  long timestamp();

  Origin origin();

  /** Returns true if the record is one of Credence's own decisions. */
  default boolean isDecision() {
    return false;
  }

  /** Returns the record's headers, which a request hands on to its decision. */
  byte[] packedHeaders();
}
