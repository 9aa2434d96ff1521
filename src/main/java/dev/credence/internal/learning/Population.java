package dev.credence.internal.learning;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.LogBeta;

/**
 * A Beta distribution of rates, which is worth {@code strength} trials, and the share of keys that
 * it describes.
 */
record Population(double weight, double mean, double strength) {
  static final Population UNIFORM = new Population(1, 0.5, 2);

  /**
   * Weaker distributions lie almost wholly at 0 and 1, and stronger ones leave no digits in the
   * evidence.
   */
  private static final double WEAKEST = 1;

  private static final double STRONGEST = 1e11;

  private static final double RAREST = 1e-13;

  Population {
    mean = Math.clamp(mean, RAREST, 1 - RAREST);
    strength = Math.clamp(strength, WEAKEST, STRONGEST);
  }

  static Population withVariance(double weight, double mean, double variance) {
    return new Population(
        weight, mean, variance > 0 ? mean * (1 - mean) / variance - 1 : STRONGEST);
  }

  /**
   * Returns the one distribution that has the weight, the mean and the variance of several
   * together.
   */
  static Population merged(List<Population> parts) {
    double weight = 0;
    double sum = 0;
    for (Population part : parts) {
      weight += part.weight;
      sum += part.weight * part.mean;
    }
    double mean = sum / weight;
    double squares = 0;
    for (Population part : parts) {
      squares += part.weight * (part.variance() + (part.mean - mean) * (part.mean - mean));
    }
    return withVariance(weight, mean, squares / weight);
  }

  /**
   * Returns the populations with weights in proportion to e to the power of their logs. The weights
   * sum to 1.
   */
  static List<Population> weighed(List<Population> parts, double[] logs) {
    double[] weights = logs.clone();
    toShares(weights);
    List<Population> weighed = new ArrayList<>(weights.length);
    for (int i = 0; i < weights.length; i++) {
      weighed.add(parts.get(i).withWeight(weights[i]));
    }
    return weighed;
  }

  /** Turns logs, in place, into shares that sum to 1. Returns the log of their sum before. */
  static double toShares(double[] logs) {
    double highest = Double.NEGATIVE_INFINITY;
    for (double log : logs) {
      highest = Math.max(highest, log);
    }
    double total = 0;
    for (int i = 0; i < logs.length; i++) {
      logs[i] = Math.exp(logs[i] - highest);
      total += logs[i];
    }
    for (int i = 0; i < logs.length; i++) {
      logs[i] /= total;
    }
    return highest + Math.log(total);
  }

  Population withWeight(double other) {
    return new Population(other, mean, strength);
  }

  double a() {
    return mean * strength;
  }

  double b() {
    return (1 - mean) * strength;
  }

  double variance() {
    return mean * (1 - mean) / (strength + 1);
  }

  double rarer() {
    return Math.min(mean, 1 - mean);
  }

  /**
   * Returns the log of the probability of some outcomes, at a rate that is drawn from this
   * distribution.
   */
  ToDoubleFunction<Counts> logEvidence() {
    double a = a();
    double b = b();
    double empty = LogBeta.value(a, b);
    return seen -> LogBeta.value(a + seen.successes(), b + seen.failures()) - empty;
  }

  void write(Packer out) {
    out.real(weight).real(mean).real(strength);
  }

  static Population read(Unpacker in) {
    return new Population(in.real(), in.real(), in.real());
  }
}
