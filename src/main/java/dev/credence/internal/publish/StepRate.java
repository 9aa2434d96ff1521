package dev.credence.internal.publish;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.credence.internal.model.Model;
import dev.credence.message.Counts;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Inspection;
import dev.credence.posterior.Posterior;
import dev.credence.posterior.Prior;

/** A step's rate, with the ends of its interval. */
record StepRate(double rate, double low, double high) {
  private static final Prior JEFFREYS = new Prior.Beta(0.5, 0.5);

  private record Question(Counts counts, Inspection inspection, double mass) {}

  /**
   * A dashboard asks for much the same steps every few seconds, and sparse steps share their
   * counts.
   */
  private static final Cache<Question, StepRate> OBSERVED =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build();

  /**
   * Returns what counts say with no help from the model's prior, as a point of a control chart
   * does. A prior that weighs little against a key's whole past would outweigh one short step, and
   * so flatten a change.
   *
   * <p>The rate is the share of successes, corrected for inspection, and the interval is Jeffreys',
   * widened to hold it.
   */
  static StepRate observed(Counts counts, Model model) {
    return OBSERVED.get(
        new Question(counts, model.grid().inspection(), model.credibleMass()), StepRate::workOut);
  }

  private static StepRate workOut(Question question) {
    Counts counts = question.counts;
    double mass = question.mass;
    Grid grid = Grid.auto(JEFFREYS, question.inspection);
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
