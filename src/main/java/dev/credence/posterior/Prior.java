package dev.credence.posterior;

import dev.credence.probability.Discrete;

/** What is believed about a rate before any evidence. */
public sealed interface Prior {
  /** Every point of a fixed grid, or every rate, is as likely as any other. */
  record Uniform() implements Prior {}

  /** One weight for each point of a fixed grid. */
  record Weighted(Discrete weights) implements Prior {}

  /** The Beta distribution: as if {@code a} successes and {@code b} failures had been seen. */
  record Beta(double a, double b) implements Prior {
    /** Refuses parameters outside the range in which the accuracy is tested. */
    public Beta {
      if (!(Math.min(a, b) >= 1e-6 && Math.max(a, b) <= 1e12)) {
        throw new IllegalArgumentException(
            "both parameters of a Beta prior must be from 1e-6 to 1e12, but they are %s and %s"
                .formatted(a, b));
      }
    }
  }
}
