package dev.credence.engine;

import dev.credence.message.Observation;
import org.jspecify.annotations.Nullable;

/**
 * An observation that reaches one {@link Intake} again and again. It keeps hold of its sum, which
 * spares looking the key up.
 */
public final class Repeat {
  final Observation observation;
  @Nullable Evidence sum;

  /** How often the intake had closed sums when this one was found. */
  long closings;

  Repeat(Observation observation) {
    this.observation = observation;
  }
}
