package dev.credence.posterior;

import java.util.List;

/**
 * What has been seen of a rate: q^successes · (1 − q)^failures · Π (1 − q · share)^trials, where
 * the product is over the trials whose success may still be reported.
 */
public record Likelihood(double successes, double failures, List<Waiting> waiting) {
  /**
   * Trials that have shown no success yet, at an age by which this share of all successes have
   * shown.
   */
  public record Waiting(double trials, double share) {
    /** Refuses a negative count, and a share that is not from 0 to 1. */
    public Waiting {
      if (!(trials >= 0 && Double.isFinite(trials) && share >= 0 && share <= 1)) {
        throw new IllegalArgumentException(
            "waiting trials (%s) must be finite and not negative, and their share (%s) from 0 to 1"
                .formatted(trials, share));
      }
    }
  }

  /** Refuses counts that are negative or not finite. They may be fractions. */
  public Likelihood {
    Grid.checkCounts(successes, failures);
    waiting = List.copyOf(waiting);
  }

  /** Returns the likelihood of outcomes that are all final. */
  public static Likelihood of(double successes, double failures) {
    return new Likelihood(successes, failures, List.of());
  }
}
