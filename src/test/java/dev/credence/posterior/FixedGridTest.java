package dev.credence.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.probability.Bernoulli;
import dev.credence.probability.Categorical;
import dev.credence.probability.Discrete;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixedGridTest {
  static Grid grid(Prior prior, Inspection inspection, double... points) {
    return Grid.fixed(
        Arrays.stream(points).mapToObj(BigDecimal::valueOf).toList(), prior, inspection);
  }

  static Grid uniform(double... points) {
    return grid(new Prior.Uniform(), Inspection.PERFECT, points);
  }

  @Test
  void sevenHeadsInTenFlips() {
    Grid grid = uniform(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9);
    Posterior coin = grid.posterior(7, 3);
    assertThat(coin.probs().get(6)).isCloseTo(0.29321985989557936, within(1e-14));
    assertThat(coin.mean()).isCloseTo(0.6669622184881263, within(1e-14));
    assertThat(Stream.of(0.025, 0.5, 0.975).map(coin::quantile)).containsExactly(0.4, 0.7, 0.9);
    assertThat(grid.exactWeights(7, 3))
        .hasToString(
            "[729, 65536, 750141, 3538944, 9765625, 17915904, 22235661, 16777216, 4782969]");
    assertThat(grid.fitsPoorly(7, 3)).isFalse();
    assertThat(grid.fitsPoorly(46, 9954)).isTrue();
  }

  @Property(seed = "1", tries = 100)
  void agreesWithExactEnumeration(
      @ForAll @Size(min = 1, max = 8) Set<@IntRange(min = 0, max = 1000) Integer> thousandths,
      @ForAll @Size(max = 40) List<Boolean> flips,
      @ForAll boolean imperfect) {
    List<BigDecimal> points =
        Stream.concat(thousandths.stream(), Stream.of(500))
            .distinct()
            .map(n -> BigDecimal.valueOf(n, 3))
            .toList();
    Discrete weights = Discrete.of(IntStream.rangeClosed(1, points.size()).boxed().toList());
    Inspection inspection =
        imperfect
            ? new Inspection(new BigDecimal("0.9"), new BigDecimal("0.99"))
            : Inspection.PERFECT;
    Categorical<BigDecimal> belief = Categorical.of(points, weights.weights());
    for (boolean flip : flips) {
      belief = belief.observe(flip, rate -> Bernoulli.of(inspection.reported(rate).doubleValue()));
    }
    int heads = Collections.frequency(flips, true);
    Grid grid = Grid.fixed(points, new Prior.Weighted(weights), inspection);
    List<BigDecimal> ascending = points.stream().sorted().toList();

    assertThat(grid.exactWeights(heads, flips.size() - heads))
        .isEqualTo(ascending.stream().map(belief::weight).toList());
    List<Double> probs = grid.posterior(heads, flips.size() - heads).probs();
    for (int i = 0; i < probs.size(); i++) {
      assertThat(probs.get(i)).isCloseTo(belief.probability(ascending.get(i)), within(1e-13));
    }
  }

  @ParameterizedTest
  @CsvSource({"0.4999, 0.5001, 5003", "0.9999998, 0.9999999, 9998", "0.0000001, 0.0000003, 2"})
  void staysExactAtTenThousandTrials(double low, double high, int successes) {
    Grid grid = uniform(low, high);
    double exact = Discrete.of(grid.exactWeights(successes, 10_000 - successes)).probability(0);
    assertThat(grid.posterior(successes, 10_000 - successes).probs().get(0))
        .isCloseTo(exact, within(1e-11));
  }

  @Test
  void largeCountsNeitherUnderflowNorDrift() {
    assertThat(uniform(0.1, 0.9).posterior(400, 400).probs().get(0)).isCloseTo(0.5, within(1e-11));
    assertThat(uniform(0.0499, 0.05, 0.0501).posterior(500_450, 9_499_550).probs().get(1))
        .isCloseTo(0.4912774371816868, within(1e-8));
  }

  @Test
  void aQuantileThatLandsOnAPointStaysThere() {
    assertThat(
            uniform(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1).posterior(0, 0).quantile(0.8))
        .isEqualTo(0.8);
  }

  @Test
  void aBetaPriorGivesEachPointTheMassNearestToIt() {
    List<Double> probs =
        grid(new Prior.Beta(2, 1), Inspection.PERFECT, 0.25, 0.75).posterior(0, 0).probs();
    assertThat(probs.get(0)).isCloseTo(0.25, within(1e-15));
  }

  @Test
  void evidenceRevivesAPointWhosePriorUnderflows() {
    // Beta(1, 2000) puts 2^-2000 above one half, and each success favours 0.8 by a factor of 4.
    Grid high = grid(new Prior.Beta(1, 2000), Inspection.PERFECT, 0.2, 0.8);
    assertThat(high.posterior(1000, 0).probs().get(1)).isCloseTo(0.5, within(1e-11));
    Grid low = grid(new Prior.Beta(2000, 1), Inspection.PERFECT, 0.2, 0.8);
    assertThat(low.posterior(0, 1000).probs().get(1)).isCloseTo(0.5, within(1e-11));
  }

  @Test
  void rangesAreWorkedOutInDecimal() {
    assertThat(GridPoints.linear(new BigDecimal("0.01"), new BigDecimal("0.04"), 4))
        .hasToString("[0.01, 0.02, 0.03, 0.04]");
    assertThat(GridPoints.logarithmic(new BigDecimal("1e-4"), new BigDecimal("0.1"), 4))
        .hasToString("[0.0001, 0.001, 0.01, 0.1]");
  }
}
