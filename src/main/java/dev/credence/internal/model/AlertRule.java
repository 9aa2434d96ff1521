package dev.credence.internal.model;

import dev.credence.message.Counts;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Posterior;

/** Fires when the rate is strictly above (or below) a limit with enough probability. */
public record AlertRule(String name, boolean above, double limit, double confidence) {
  /** This is well under any confidence, so that an alert on a rate near the limit does not flap. */
  public static final double RESOLVES_UNDER = 0.5;

  private static final int FEWEST_TRIALS = 10;

  /** By the rule of three, fewer of the rarer outcome cannot tell a rate from the limit. */
  private static final int FEWEST_RARE_OUTCOMES = 3;

  /** Returns the probability of the condition. */
  public double probability(Posterior posterior) {
    return above ? posterior.above(limit) : posterior.below(limit);
  }

  /** Returns true if this probability fires a quiet alert, or may resolve one that is firing. */
  public boolean changes(boolean firing, double probability) {
    return firing ? probability < RESOLVES_UNDER : probability >= confidence;
  }

  /** Returns true if these trials, taken alone, lie on the bad side of the limit. */
  public boolean isBreachedBy(Counts counts, Grid grid) {
    return badOutcomes(counts) > badOutcomesAtLimit(counts, grid);
  }

  /** Returns true if these trials, with no prior, are enough to speak for the good side. */
  public boolean isClearedBy(Counts counts, Grid grid) {
    double q = grid.chanceOfTrue(limit);
    double rareExpected = counts.trials() * Math.min(q, 1 - q);
    double rareSeen = q <= 0.5 ? counts.successes() : counts.failures();
    // At a limit of 0 or 1 the rarer outcome is never expected, however many trials there are.
    boolean enough =
        counts.trials() >= FEWEST_TRIALS
            && (rareExpected == 0 || Math.max(rareExpected, rareSeen) >= FEWEST_RARE_OUTCOMES);
    double bad = badOutcomes(counts);
    return enough && (bad == 0 || bad + 1 < badOutcomesAtLimit(counts, grid));
  }

  public boolean hasGoodOutcome(Counts counts) {
    return (above ? counts.failures() : counts.successes()) > 0;
  }

  private double badOutcomes(Counts counts) {
    return above ? counts.successes() : counts.failures();
  }

  private double badOutcomesAtLimit(Counts counts, Grid grid) {
    double q = grid.chanceOfTrue(limit);
    return counts.trials() * (above ? q : 1 - q);
  }
}
