package dev.credence.probability;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;

/** A goodness-of-fit check that a correct sampler fails for one seed in a million. */
public final class ChiSquare {
  private static final double FALSE_ALARM_RATE = 1e-6;

  private ChiSquare() {}

  public static <T> void assertFits(List<T> draws, Map<T, Double> probabilities) {
    Map<T, Long> counts =
        draws.stream().collect(Collectors.groupingBy(d -> d, Collectors.counting()));
    assertThat(probabilities.keySet()).containsAll(counts.keySet());
    double statistic = 0;
    for (Map.Entry<T, Double> value : probabilities.entrySet()) {
      double expected = value.getValue() * draws.size();
      statistic += Math.pow(counts.getOrDefault(value.getKey(), 0L) - expected, 2) / expected;
    }
    ChiSquaredDistribution chance =
        ChiSquaredDistribution.of(Math.max(1, probabilities.size() - 1));
    assertThat(statistic).isLessThan(chance.inverseSurvivalProbability(FALSE_ALARM_RATE));
  }
}
