package dev.credence.engine;

import dev.credence.message.Observation;
import org.jspecify.annotations.Nullable;

/**
 * An observation that comes again and again. It keeps hold of its sum, which spares looking the key
 * up.
 */
public final class Repeat {
  final Observation observation;
  @Nullable Evidence sum;

  /** Of the {@link Sums} when the sum was found. No other sums ever have the same. */
  @Nullable Object generation;

  Repeat(Observation observation) {
    this.observation = observation;
  }
}
