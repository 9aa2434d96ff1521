package dev.credence.internal.settings;

import dev.credence.internal.input.EventKind;
import java.util.Locale;

/** Credence's own topics. */
public enum Topic {
  OBSERVATIONS,
  REWARDS,
  REQUESTS,
  SNAPSHOTS,
  WEIGHTS,
  DECISIONS,
  ALERTS,
  REJECTS;

  /** Returns the topic that takes a kind of event. */
  public static Topic of(EventKind kind) {
    return valueOf(kind.name());
  }

  /** Returns what follows the application's name in the topic's default name. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns true if only the last record for each key matters. */
  public boolean isCompacted() {
    return this == SNAPSHOTS || this == WEIGHTS;
  }
}
