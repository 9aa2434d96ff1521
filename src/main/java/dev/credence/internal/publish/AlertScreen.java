package dev.credence.internal.publish;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.model.AlertRule;
import dev.credence.posterior.Grid;

/**
 * Shows that most steps change no alert, without working out their posteriors.
 *
 * <p>More successes or fewer failures can only make a high rate likelier. So the counts are rounded
 * towards a change of state; if even those are well short of it, so are the real ones. Many steps
 * round to the same counts, and the whole process shares what was found for them.
 */
final class AlertScreen {
  /** This is over twice the error of a probability on the auto grid. */
  private static final double MARGIN = 0.005;

  /** A run that is less likely is taken to be all for a change. */
  private static final double LEAST_PROBABILITY = 0.02;

  private record Case(Grid grid, AlertRule rule, double successes, double failures) {}

  private static final Cache<Case, Double> PROBABILITIES =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(1 << 16).build();

  private AlertScreen() {}

  static boolean mayChange(AlertRule rule, boolean firing, Belief belief) {
    // A learned prior and waiting trials make each case too unlike the others to be worth sharing.
    if (!belief.prior().isEmpty() || belief.isMaturing()) {
      return true;
    }
    double against = 0;
    for (Grid.Part part : belief.parts()) {
      if (part.probability() > LEAST_PROBABILITY) {
        against +=
            part.probability()
                * againstChange(
                    part.grid(),
                    rule,
                    firing,
                    part.likelihood().successes(),
                    part.likelihood().failures());
      }
    }
    return rule.changes(firing, firing ? against - MARGIN : 1 - against + MARGIN);
  }

  /**
   * Returns a lower bound of the probability that the rate is on the side that the alert's state
   * says.
   */
  private static double againstChange(
      Grid grid, AlertRule rule, boolean firing, double successes, double failures) {
    // With this many bits, rounding moves the rate by less than a standard deviation.
    int bits = 2 + Math.getExponent(1 + Math.min(successes, failures)) / 2;
    boolean upwards = rule.above() != firing;
    double probability =
        PROBABILITIES.get(
            new Case(grid, rule, round(successes, bits, upwards), round(failures, bits, !upwards)),
            rounded -> rule.probability(grid.posterior(rounded.successes, rounded.failures)));
    return firing ? probability : 1 - probability;
  }

  /** Keeps some leading bits of a count, and no fraction. */
  private static double round(double count, int bits, boolean upwards) {
    double step = Math.scalb(1.0, Math.max(0, Math.getExponent(count) - bits));
    return step * (upwards ? Math.ceil(count / step) : Math.floor(count / step));
  }
}
