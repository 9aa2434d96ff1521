package dev.credence.engine;

/** What the transport knows of the event being read. */
public interface Envelope {
  /** Returns the record's timestamp, or a negative number if it has none. */
  long timestamp();

  /** Returns where the event was read. */
  Origin origin();

  /** Returns bytes that a request's decision is to be sent with. */
  byte[] baggage();
}
