package dev.credence.model;

import dev.credence.posterior.Posterior;

/** Fires when the rate is strictly above (or below) a limit with enough probability. */
public record AlertRule(String name, boolean above, double limit, double confidence) {
  /** Well under any confidence, so that a rate near the limit does not flap. */
  public static final double RESOLVES_UNDER = 0.5;

  /** Returns the probability of the condition. */
  public double probability(Posterior posterior) {
    return above ? posterior.above(limit) : posterior.below(limit);
  }

  /** Returns true if this probability fires a quiet alert, or resolves one that is firing. */
  public boolean changes(boolean firing, double probability) {
    return firing ? probability < RESOLVES_UNDER : probability >= confidence;
  }
}
