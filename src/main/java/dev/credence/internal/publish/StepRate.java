package dev.credence.internal.publish;

import dev.credence.internal.model.Model;
import dev.credence.message.Counts;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Posterior;
import dev.credence.posterior.Prior;

/** A step's rate, with the ends of its interval. */
record StepRate(double rate, double low, double high) {
  private static final Prior JEFFREYS = new Prior.Beta(0.5, 0.5);

  static Grid gridOf(Model model) {
    return Grid.auto(JEFFREYS, model.grid().inspection());
  }

  /**
   * Returns what counts say with no help from the model's prior, as a point of a control chart
   * does. A prior that weighs little against a key's whole past would outweigh one short step, and
   * so flatten a change.
   *
   * <p>The rate is the share of successes, corrected for inspection, and the interval is Jeffreys',
   * widened to hold it.
   *
   * @param grid what {@link #gridOf} gives
   */
  static StepRate observed(Counts counts, Grid grid, double mass) {
    Posterior posterior = grid.posterior(counts.successes(), counts.failures());
    double falseAlarms = grid.chanceOfTrue(0);
    double rate =
        counts.trials() > 0
            ? Math.clamp(
                (counts.successes() / counts.trials() - falseAlarms)
                    / (grid.chanceOfTrue(1) - falseAlarms),
                0,
                1)
            : posterior.mean();
    return new StepRate(
        rate,
        Math.min(rate, posterior.quantile((1 - mass) / 2)),
        Math.max(rate, posterior.quantile((1 + mass) / 2)));
  }
}
