package dev.credence.internal.input;

import dev.credence.message.BadInput;
import dev.credence.message.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of one record. It is reused for the next. */
public final class Reading {
  final List<Event> events = new ArrayList<>();
  @Nullable BadInput fault;

  /** Returns the events, of which there are none if no input selected the record. */
  public List<Event> events() {
    return events;
  }

  /**
   * Returns why the record is rejected, if it is. It then has no events, except in a change to a
   * table, of which whatever can be read still applies.
   */
  public @Nullable BadInput fault() {
    return fault;
  }
}
