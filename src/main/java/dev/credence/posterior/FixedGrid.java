package dev.credence.posterior;

import dev.credence.probability.Discrete;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** posterior[i] ∝ prior[i] · q[i]^successes · (1 − q[i])^failures, worked out in logs. */
final class FixedGrid extends Grid {
  /** A point whose log weight is this far under the highest adds nothing to their sum. */
  private static final double NEGLIGIBLE_DEPTH = 30;

  private final List<BigDecimal> points;
  private final Prior prior;
  private final double[] support;
  private final List<BigDecimal> reported;
  private final @Nullable List<BigInteger> exactPrior;
  private final double[] logPrior;
  private final double[] yes;
  private final double[] logYes;
  private final double[] logNo;

  /** q at each point that has prior weight, ascending. */
  private final double[] allowed;

  FixedGrid(List<BigDecimal> points, Prior prior, Inspection inspection) {
    super(inspection);
    this.points = points;
    this.prior = prior;
    List<Integer> ascending = ascendingOrder(points);
    support = ascending.stream().mapToDouble(i -> points.get(i).doubleValue()).toArray();
    reported = ascending.stream().map(points::get).map(inspection::reported).toList();
    yes = reported.stream().mapToDouble(BigDecimal::doubleValue).toArray();
    logYes = reported.stream().mapToDouble(FixedGrid::log).toArray();
    logNo = reported.stream().mapToDouble(q -> log(BigDecimal.ONE.subtract(q))).toArray();
    if (prior instanceof Prior.Beta beta) {
      exactPrior = null;
      logPrior = BetaMass.logsAround(support, beta);
    } else if (prior instanceof Prior.Mixed mixed) {
      exactPrior = null;
      logPrior = BetaMass.logsAround(support, mixed);
    } else {
      Discrete weights = weights(prior, points.size());
      exactPrior = ascending.stream().map(weights.weights()::get).toList();
      logPrior = ascending.stream().mapToDouble(weights::score).toArray();
    }
    if (indexes().noneMatch(i -> Double.isFinite(logPrior[i] + logYes[i] + logNo[i]))) {
      throw new IllegalArgumentException(
          "the grid needs a point strictly between 0 and 1 that has prior weight, or a success"
              + " followed by a failure would be impossible");
    }
    allowed =
        indexes().filter(i -> Double.isFinite(logPrior[i])).mapToDouble(i -> yes[i]).toArray();
  }

  private FixedGrid(FixedGrid other, Prior prior, double[] logPrior) {
    super(other);
    this.logPrior = logPrior;
    this.prior = prior;
    points = other.points;
    yes = other.yes;
    support = other.support;
    reported = other.reported;
    exactPrior = null;
    logYes = other.logYes;
    logNo = other.logNo;
    allowed = other.allowed;
  }

  private static List<Integer> ascendingOrder(List<BigDecimal> points) {
    if (points.isEmpty() || points.size() > GridPoints.MAX) {
      throw new IllegalArgumentException(
          "a grid must have 1 to %d points, but has %d".formatted(GridPoints.MAX, points.size()));
    }
    Set<Double> seen = new HashSet<>();
    for (BigDecimal point : points) {
      if (point.signum() < 0 || point.compareTo(BigDecimal.ONE) > 0) {
        throw new IllegalArgumentException("grid points must be from 0 to 1, but one is " + point);
      }
      if (!seen.add(point.doubleValue())) {
        throw new IllegalArgumentException("the grid has the point " + point + " twice");
      }
    }
    return IntStream.range(0, points.size())
        .boxed()
        .sorted(Comparator.comparing(points::get))
        .toList();
  }

  private static Discrete weights(Prior prior, int points) {
    Discrete weights =
        prior instanceof Prior.Weighted given ? given.weights() : Discrete.uniform(points);
    if (weights.weights().size() != points) {
      throw new IllegalArgumentException(
          "the prior has %d weights for the grid's %d points"
              .formatted(weights.weights().size(), points));
    }
    return weights;
  }

  /**
   * Near 1 a double has lost the digits that matter, so the distance from 1 is taken in decimal.
   */
  private static double log(BigDecimal probability) {
    return probability.doubleValue() < 0.5
        ? Math.log(probability.doubleValue())
        : Math.log1p(probability.subtract(BigDecimal.ONE).doubleValue());
  }

  @Override
  public Grid withPrior(Prior other) {
    // A learned prior differs for every arm, so the work on the points is not done again for it.
    return other instanceof Prior.Mixed mixed && allowed.length == support.length
        ? new FixedGrid(this, mixed, BetaMass.logsAround(support, mixed))
        : new FixedGrid(points, other, inspection);
  }

  @Override
  public Posterior posterior(Likelihood likelihood) {
    double[] probs = new double[support.length];
    double highest = logWeights(likelihood, probs);
    for (int i = 0; i < probs.length; i++) {
      probs[i] = Math.exp(probs[i] - highest);
    }
    return new PointPosterior(support, Posterior.normalize(probs));
  }

  /** Fills in the log of prior times likelihood at each point, and returns the highest. */
  private double logWeights(Likelihood seen, double[] logs) {
    double highest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < logs.length; i++) {
      logs[i] = logPrior[i] + times(seen.successes(), logYes[i]) + times(seen.failures(), logNo[i]);
      for (Likelihood.Waiting group : seen.waiting()) {
        logs[i] += times(group.trials(), LogOdds.log1p(-yes[i] * group.share()));
      }
      highest = Math.max(highest, logs[i]);
    }
    return highest;
  }

  /** A point that the prior rules out stays ruled out. */
  @Override
  Grid afterJump() {
    Prior main = prior instanceof Prior.Mixed mixed ? mixed.heaviest() : prior;
    double[] wide =
        main instanceof Prior.Beta beta
            ? BetaMass.logsAround(support, widened(beta))
            : new double[support.length];
    return new FixedGrid(
        this,
        prior,
        indexes()
            .mapToDouble(i -> Double.isFinite(logPrior[i]) ? wide[i] : Double.NEGATIVE_INFINITY)
            .toArray());
  }

  /**
   * This is the inner loop of an adaptive memory, so it goes outwards from the likeliest point only
   * as far as matters.
   */
  @Override
  double logEvidence(double successes, double failures) {
    int found = Arrays.binarySearch(logYes, Math.log(successes / (successes + failures)));
    int above = found >= 0 ? found : -found - 1;
    double highest = -Double.MAX_VALUE;
    double sum = 0;
    for (int direction = -1; direction <= 1; direction += 2) {
      for (int i = direction > 0 ? above : above - 1;
          i >= 0 && i < support.length;
          i += direction) {
        double logLikelihood = times(successes, logYes[i]) + times(failures, logNo[i]);
        // No point has a prior above 1, and the likelihood only falls from here.
        if (logLikelihood < highest - NEGLIGIBLE_DEPTH) {
          break;
        }
        double log = logLikelihood + logPrior[i];
        sum = log > highest ? sum * Math.exp(highest - log) + 1 : sum + Math.exp(log - highest);
        highest = Math.max(highest, log);
      }
    }
    return highest + Math.log(sum);
  }

  @Override
  public Posterior mixture(List<Part> parts) {
    double[] probs = new double[support.length];
    double[] own = new double[support.length];
    for (Part part : parts) {
      double highest = ((FixedGrid) part.grid()).logWeights(part.likelihood(), own);
      double sum = 0;
      for (int i = 0; i < own.length; i++) {
        own[i] = own[i] > highest - NEGLIGIBLE_DEPTH ? Math.exp(own[i] - highest) : 0;
        sum += own[i];
      }
      for (int i = 0; i < probs.length; i++) {
        probs[i] += part.probability() / sum * own[i];
      }
    }
    return new PointPosterior(support, Posterior.normalize(probs));
  }

  /** An outcome that was never seen rules nothing out, even where it is impossible. */
  private static double times(double count, double log) {
    return count == 0 ? 0 : count * log;
  }

  @Override
  public boolean isExact() {
    return exactPrior != null;
  }

  @Override
  public List<BigInteger> exactWeights(int successes, int failures) {
    if (exactPrior == null) {
      throw new IllegalStateException("a Beta prior has no exact weights");
    }
    List<BigInteger> before = exactPrior;
    // Cancelling common factors before taking powers spares a gcd of the huge results.
    List<BigInteger> yes = powers(reported, successes);
    List<BigInteger> no =
        powers(reported.stream().map(BigDecimal.ONE::subtract).toList(), failures);
    return Discrete.of(
            indexes()
                .mapToObj(i -> before.get(i).multiply(yes.get(i)).multiply(no.get(i)))
                .toList())
        .weights();
  }

  private static List<BigInteger> powers(List<BigDecimal> factors, int exponent) {
    return Discrete.of(factors).weights().stream().map(factor -> factor.pow(exponent)).toList();
  }

  @Override
  double[] nearestAllowed(double observed) {
    int found = Arrays.binarySearch(allowed, observed);
    int above = found >= 0 ? found : -found - 1;
    return Arrays.copyOfRange(allowed, Math.max(0, above - 1), Math.min(allowed.length, above + 1));
  }

  private IntStream indexes() {
    return IntStream.range(0, support.length);
  }
}
