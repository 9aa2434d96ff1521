package dev.credence.posterior;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/** The rates that a model allows, with its prior and likelihood: turns counts into a posterior. */
public abstract sealed class Grid permits AutoGrid, FixedGrid {
  /**
   * This is five standard deviations, squared. Chance alone passes it less than once in a million.
   */
  private static final double POOR_FIT_DEVIANCE = 25;

  /** One supposition about a rate, with its probability. */
  public record Part(Grid grid, Likelihood likelihood, double probability) {}

  final Inspection inspection;
  final double falseAlarmRate;
  final double missRate;

  Grid(Inspection inspection) {
    this.inspection = inspection;
    falseAlarmRate = inspection.falseAlarmRate();
    missRate = inspection.missRate();
  }

  Grid(Grid other) {
    inspection = other.inspection;
    falseAlarmRate = other.falseAlarmRate;
    missRate = other.missRate;
  }

  /** The rate is any number from 0 to 1. */
  public static Grid auto(Prior prior, Inspection inspection) {
    return new AutoGrid(prior, inspection);
  }

  /** The rate is one of these points. Prior weights go with the points in the order given. */
  public static Grid fixed(List<BigDecimal> points, Prior prior, Inspection inspection) {
    return new FixedGrid(points, prior, inspection);
  }

  /** Returns the posterior after these counts, which may be fractions. */
  public final Posterior posterior(double successes, double failures) {
    return posterior(Likelihood.of(successes, failures));
  }

  /** Returns the posterior after some trials, of which some may be waiting for their success. */
  public abstract Posterior posterior(Likelihood likelihood);

  /**
   * Returns the weighted sum of some posteriors. Their grids may differ from this one only in their
   * priors.
   */
  public abstract Posterior mixture(List<Part> parts);

  /** Returns this grid with another prior. */
  public abstract Grid withPrior(Prior prior);

  static void checkCounts(double successes, double failures) {
    if (!(successes >= 0 && failures >= 0 && Double.isFinite(successes + failures))) {
      throw new IllegalArgumentException(
          "successes (%s) and failures (%s) must be finite and not negative"
              .formatted(successes, failures));
    }
  }

  /** Returns this grid with the prior of a rate that has just jumped. */
  abstract Grid afterJump();

  /**
   * Returns the log of the probability of these counts, apart from a term that the counts do not
   * change.
   */
  abstract double logEvidence(double successes, double failures);

  /**
   * Returns a prior that spreads over the orders of magnitude around a prior's mean and above it.
   * It is Beta(0.5, 10) for a mean of 1%, Beta(0.18, 10) for 3 per million, and Beta(0.5, 0.5) from
   * 20% to 80%.
   */
  static Prior.Beta widened(Prior.Beta prior) {
    double rarer = Math.min(prior.a(), prior.b()) / (prior.a() + prior.b());
    double rare = Math.min(0.5, -1 / Math.log10(rarer));
    double common = Math.clamp(0.1 / rarer, 0.5, 10);
    boolean successIsRare = prior.a() <= prior.b();
    return new Prior.Beta(
        Math.min(prior.a(), successIsRare ? rare : common),
        Math.min(prior.b(), successIsRare ? common : rare));
  }

  /** Returns true if each point stands for a cell of rates, and not for one rate. */
  public final boolean isContinuous() {
    return this instanceof AutoGrid;
  }

  /** Returns true if the posterior can be given as whole numbers, by {@link #exactWeights}. */
  public abstract boolean isExact();

  /** Returns the posterior as whole numbers in lowest terms, one for each point. */
  public abstract List<BigInteger> exactWeights(int successes, int failures);

  /** Returns the probability that the next outcome is true. */
  public final double predictive(Posterior posterior) {
    return chanceOfTrue(posterior.mean());
  }

  /**
   * Returns the probability of a true outcome at a rate, which differs from it under inspection.
   */
  public final double chanceOfTrue(double rate) {
    return (1 - missRate) * rate + falseAlarmRate * (1 - rate);
  }

  /** Returns how well the outcomes tell true from false. */
  public final Inspection inspection() {
    return inspection;
  }

  /** Returns how many trials the prior is worth. For Beta(a, b) and a perfect test, it is a + b. */
  public final double priorStrength() {
    Posterior prior = posterior(0, 0);
    double q = predictive(prior);
    double sd = (1 - missRate - falseAlarmRate) * prior.sd();
    return q * (1 - q) / (sd * sd) - 1;
  }

  /** Returns true if no rate that this grid allows comes near the counts. */
  public final boolean fitsPoorly(double successes, double failures) {
    double trials = successes + failures;
    if (trials == 0) {
      return false;
    }
    double least = Double.POSITIVE_INFINITY;
    for (double q : nearestAllowed(successes / trials)) {
      if (q == successes / trials) {
        return false;
      }
      least = Math.min(least, misfit(successes, trials * q) + misfit(failures, trials * (1 - q)));
    }
    return 2 * least > POOR_FIT_DEVIANCE;
  }

  /** Returns the allowed probabilities of a true outcome that lie on either side of this one. */
  abstract double[] nearestAllowed(double observed);

  /** One outcome's term of the deviance, written so that large counts do not cancel. */
  private static double misfit(double seen, double expected) {
    double excess = seen - expected;
    double relative = excess / expected;
    return relative > -1 ? seen * Math.log1p(relative) - excess : expected;
  }
}
