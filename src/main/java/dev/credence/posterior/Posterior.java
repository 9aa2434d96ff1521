package dev.credence.posterior;

import java.util.AbstractList;
import java.util.List;
import org.apache.commons.numbers.core.Sum;

/** What is believed about a rate: a categorical distribution over ascending points. Immutable. */
public abstract sealed class Posterior permits CellPosterior, PointPosterior {
  final double[] support;
  final double[] probs;
  private final double mean;

  Posterior(double[] support, double[] probs) {
    this.support = support;
    this.probs = probs;
    double sum = 0;
    for (int i = 0; i < probs.length; i++) {
      sum += probs[i] * support[i];
    }
    mean = Math.min(1, sum);
  }

  /** Returns the points, ascending. */
  public final List<Double> support() {
    return view(support);
  }

  /** Returns the probability of each point. */
  public final List<Double> probs() {
    return view(probs);
  }

  /** Returns the expected rate. */
  public final double mean() {
    return mean;
  }

  /** Returns the standard deviation of the rate. */
  public abstract double sd();

  /** Returns the lowest rate at which the cumulative probability reaches {@code probability}. */
  public abstract double quantile(double probability);

  /** Returns the probability that the rate is {@code limit} or less. */
  public abstract double atMost(double limit);

  /** Returns the probability that the rate is strictly less than {@code limit}. */
  public abstract double below(double limit);

  /** Returns the probability that the rate is strictly more than {@code limit}. */
  public final double above(double limit) {
    return 1 - atMost(limit);
  }

  /** Scales the weights, in place, to sum to 1. */
  static double[] normalize(double[] weights) {
    double total = Sum.of(weights).getAsDouble();
    for (int i = 0; i < weights.length; i++) {
      weights[i] /= total;
    }
    return weights;
  }

  private static List<Double> view(double[] values) {
    return new AbstractList<>() {
      @Override
      public Double get(int index) {
        return values[index];
      }

      @Override
      public int size() {
        return values.length;
      }
    };
  }

  static void checkProbability(String name, double value) {
    if (!(value >= 0 && value <= 1)) {
      throw new IllegalArgumentException(name + " must be from 0 to 1, but is " + value);
    }
  }
}
