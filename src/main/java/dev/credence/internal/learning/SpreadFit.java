package dev.credence.internal.learning;

import dev.credence.message.Counts;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/**
 * Finds how common each of the {@link Siblings#SPREADS} is among a model's keys, by expectation
 * maximization.
 */
final class SpreadFit {
  /** A sparse key says little of its spread, so the weights move slowly. */
  private static final int ROUNDS = 300;

  /** Before any counts the spread is half-Cauchy, with this median. */
  private static final double USUAL_SPREAD = 0.4;

  static final List<Double> UNLEARNED =
      shares(
          Siblings.SPREADS.stream()
              .mapToDouble(spread -> spread / (USUAL_SPREAD * USUAL_SPREAD + spread * spread))
              .toArray());

  /** Keys with the same counts, and how likely those are under each spread, in proportion. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Keys(int count, double[] likelihoods) {}

  private SpreadFit() {}

  static List<Double> of(Map<List<Counts>, Integer> sample, LearnedPrior prior) {
    List<Double> even = Collections.nCopies(UNLEARNED.size(), 1.0);
    List<Keys> withSiblings =
        sample.entrySet().stream()
            .filter(key -> key.getKey().size() > 1)
            .map(key ->
                new Keys(
                    key.getValue(), new Siblings(prior, even, key.getKey()).spreadProbabilities()))
            .toList();
    // Each key weighs the spreads again by its own arms, so one key's worth of evidence is left
    // out.
    double others = 1 - 1.0 / Math.max(1, withSiblings.stream().mapToInt(Keys::count).sum());
    double[] weights = UNLEARNED.stream().mapToDouble(Double::doubleValue).toArray();
    for (int round = 0; round < ROUNDS; round++) {
      // The starting weights count as one more key, so no spread is ever ruled out.
      double[] next = UNLEARNED.stream().mapToDouble(Double::doubleValue).toArray();
      for (Keys keys : withSiblings) {
        double total = 0;
        for (int i = 0; i < next.length; i++) {
          total += weights[i] * keys.likelihoods[i];
        }
        for (int i = 0; i < next.length; i++) {
          next[i] += others * keys.count * weights[i] * keys.likelihoods[i] / total;
        }
      }
      weights = next;
    }
    return shares(weights);
  }

  private static List<Double> shares(double[] weights) {
    double total = DoubleStream.of(weights).sum();
    return DoubleStream.of(weights).mapToObj(weight -> weight / total).toList();
  }
}
