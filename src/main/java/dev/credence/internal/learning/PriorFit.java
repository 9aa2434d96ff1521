package dev.credence.internal.learning;

import dev.credence.message.Counts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Fits a model's prior to a sample of its keys.
 *
 * <p>Sparse arms weigh little in a {@link PopulationFit}, which is right unless their rates differ
 * from the busy ones', as where popular items also sell better. Then the two bands are fitted
 * apart, and mixed by their numbers of keys.
 */
final class PriorFit {
  private static final double ODD_BAND_DEVIATIONS = 4;
  private static final int FEWEST_KEYS_OF_A_BAND = 10;

  private PriorFit() {}

  /** Takes the counts of each key's arms, with the number of keys that have them. */
  static LearnedPrior of(Map<List<Counts>, Integer> sample) {
    int keys = sample.values().stream().mapToInt(Integer::intValue).sum();
    if (keys < 2) {
      return LearnedPrior.NONE;
    }
    // A key's arms together weigh as one.
    Map<Counts, Double> arms = new LinkedHashMap<>();
    sample.forEach((key, times) ->
        key.forEach(arm -> arms.merge(arm, (double) times / key.size(), Double::sum)));
    LearnedPrior whole = PopulationFit.of(arms);
    double edge = trialsOfOddBand(arms, keys, whole.strength());
    return edge == 0 ? whole : inBands(arms, keys, edge);
  }

  private static LearnedPrior inBands(Map<Counts, Double> arms, int keys, double edge) {
    List<Population> populations = new ArrayList<>();
    double outliers = 0;
    for (boolean sparse : List.of(true, false)) {
      Map<Counts, Double> band = new LinkedHashMap<>(arms);
      band.keySet().removeIf(arm -> (arm.trials() <= edge) != sparse);
      double share = band.values().stream().mapToDouble(Double::doubleValue).sum() / keys;
      LearnedPrior prior = PopulationFit.of(band);
      prior.populations().forEach(part -> populations.add(part.withWeight(part.weight() * share)));
      outliers += prior.outliers() * share;
    }
    return new LearnedPrior(populations, outliers);
  }

  /**
   * Returns the number of trials that parts the arms into the two bands whose mean rates differ
   * most surely, or 0 if no two do.
   */
  private static double trialsOfOddBand(Map<Counts, Double> arms, int keys, double strength) {
    NavigableMap<Double, Counts> countsByTrials = new TreeMap<>();
    Map<Double, Double> keysByTrials = new HashMap<>();
    arms.forEach((arm, weight) -> {
      countsByTrials.merge(
          arm.trials(), arm.times(weight * Siblings.discount(arm, strength)), Counts::plus);
      keysByTrials.merge(arm.trials(), weight, Double::sum);
    });
    Counts all = countsByTrials.values().stream().reduce(Counts.NONE, Counts::plus);
    double rate = all.successes() / all.trials();
    Counts sparse = Counts.NONE;
    double sparseKeys = 0;
    double surest = ODD_BAND_DEVIATIONS;
    double edge = 0;
    for (Map.Entry<Double, Counts> next : countsByTrials.entrySet()) {
      sparse = sparse.plus(next.getValue());
      sparseKeys += keysByTrials.getOrDefault(next.getKey(), 0.0);
      // One outcome is allowed for, since where few are expected, chance is far from normal.
      double deviations =
          (Math.abs(sparse.successes() - rate * sparse.trials()) - 1)
              / Math.sqrt(
                  1 + rate * (1 - rate) * sparse.trials() * (1 - sparse.trials() / all.trials()));
      if (deviations > surest && Math.min(sparseKeys, keys - sparseKeys) >= FEWEST_KEYS_OF_A_BAND) {
        surest = deviations;
        edge = next.getKey();
      }
    }
    return edge;
  }
}
