package dev.credence.internal.file;

import dev.credence.message.BadInput;
import dev.credence.message.Event;

/** Takes the events of a file, in order. Lines count from 1. */
public interface EventSink {
  /** Takes one event. */
  void event(Event event, long line);

  /** Is told, just before an event, of the probability with which its arm was chosen. */
  default void chosenWith(double probability) {}

  /** Takes a row that makes no event. Reading goes on unless this throws. */
  void bad(BadInput bad, long line);

  /** Is told of a row of totals, which is left out. Only delimited files have them. */
  default void total(String label, long line) {}
}
