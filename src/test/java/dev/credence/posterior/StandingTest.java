package dev.credence.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.credence.probability.Categorical;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandingTest {
  @Property(seed = "1", tries = 60)
  void onAFixedGridAgreesWithEnumeratingEveryCombination(
      @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 35) Integer> counts, @ForAll Goal goal) {
    Grid grid = FixedGridTest.uniform(0.1, 0.25, 0.5, 0.9);
    List<Posterior> arms =
        counts.stream().map(n -> grid.posterior(Math.floorDiv(n, 6), n % 6)).toList();
    Categorical<List<Double>> worlds = Categorical.uniform(List.of(List.of()));
    for (Posterior arm : arms) {
      worlds =
          worlds
              .joint(world -> Categorical.<Double>of(arm.support(), arm.probs()))
              .map(pair -> Stream.concat(pair.first().stream(), Stream.of(pair.second())).toList());
    }
    Function<List<Double>, Double> best = goal == Goal.MAX ? Collections::max : Collections::min;
    List<Standing> standings = Standing.among(arms, goal);
    for (int i = 0; i < arms.size(); i++) {
      int arm = i;
      double pBest =
          worlds.expectation(w ->
              w.get(arm).equals(best.apply(w)) ? 1.0 / Collections.frequency(w, w.get(arm)) : 0);
      double loss = worlds.expectation(w -> Math.abs(best.apply(w) - w.get(arm)));
      assertThat(standings.get(arm).pBest()).isCloseTo(pBest, within(1e-12));
      assertThat(standings.get(arm).expectedLoss()).isCloseTo(loss, within(1e-12));
    }
  }

  @Test
  void aThousandArmsShareTiesExactly() {
    Grid grid = FixedGridTest.uniform(0.25, 0.75);
    List<Posterior> arms = new ArrayList<>(Collections.nCopies(999, grid.posterior(10_000, 0)));
    arms.add(grid.posterior(0, 0));
    assertThat(Standing.among(arms, Goal.MAX).get(999).pBest())
        .isCloseTo(0.5 / 1000, within(1e-13));
  }

  /** The best of independent Beta(a, 1) rates is each one with probability a / Σa. */
  @Property(seed = "1", tries = 200)
  void onTheAutoGridAgreesWithAClosedForm(
      @ForAll @Size(min = 1, max = 200) List<@DoubleRange(min = 0, max = 2) Double> logs,
      @ForAll @IntRange(min = -5, max = 7) int scale,
      @ForAll Goal goal) {
    double[] shapes = logs.stream().mapToDouble(log -> Math.pow(10, log + scale)).toArray();
    double total = Arrays.stream(shapes).sum();
    List<Posterior> arms =
        Arrays.stream(shapes)
            .mapToObj(a -> goal == Goal.MAX ? AutoGridTest.beta(a, 1) : AutoGridTest.beta(1, a))
            .toList();
    List<Standing> standings = Standing.among(arms, goal);
    for (int i = 0; i < shapes.length; i++) {
      assertThat(standings.get(i).pBest()).isCloseTo(shapes[i] / total, within(0.001));
      double loss = 1 / (shapes[i] + 1) - 1 / (total + 1);
      assertThat(standings.get(i).expectedLoss())
          .isCloseTo(loss, within(0.02 * (arms.get(i).sd() + loss)));
    }
  }

  /** One arm against many alike: P(best) is the mean, over its quantiles, of their CDF's power. */
  @ParameterizedTest
  @CsvSource({
    "121, 99881, 101, 99901, 1",
    "2, 30, 40001, 960001, 1",
    "40001, 960001, 1, 30, 3",
    "0.1, 200, 0.1, 100, 1",
    "0.1, 100, 3, 20000, 9",
    "0.5, 0.5, 0.01, 0.01, 2",
    "140, 9860, 100, 9900, 999",
    "13400, 986600, 100, 9900, 999",
    "1, 1, 100, 9900, 999"
  })
  void onTheAutoGridAgreesWithIntegration(
      double a, double b, double otherA, double otherB, int others) {
    BetaDistribution one = BetaDistribution.of(a, b);
    BetaDistribution other = BetaDistribution.of(otherA, otherB);
    double truth =
        IntStream.range(0, 2000)
            .mapToDouble(i ->
                Math.pow(
                    other.cumulativeProbability(one.inverseCumulativeProbability((i + 0.5) / 2000)),
                    others))
            .average()
            .orElseThrow();
    List<Posterior> arms =
        new ArrayList<>(Collections.nCopies(others, AutoGridTest.beta(otherA, otherB)));
    arms.add(AutoGridTest.beta(a, b));
    assertThat(Standing.among(arms, Goal.MAX).get(others).pBest()).isCloseTo(truth, within(0.001));
  }

  @Test
  void posteriorsOfDifferentGridsAndPercentagesAreRefused() {
    Posterior auto = Grid.auto(new Prior.Beta(1, 1), Inspection.PERFECT).posterior(1, 2);
    List<Posterior> fixed =
        Stream.of("0.1", "0.8")
            .map(rate ->
                Grid.fixed(
                        List.of(new BigDecimal(rate), new BigDecimal("0.9")),
                        new Prior.Beta(1, 1),
                        Inspection.PERFECT)
                    .posterior(1, 2))
            .toList();
    for (List<Posterior> arms :
        List.of(fixed, List.of(auto, fixed.getFirst()), List.<Posterior>of())) {
      assertThatThrownBy(() -> Standing.among(arms, Goal.MAX))
          .hasMessageContaining("the same fixed one");
    }
    assertThatThrownBy(() -> auto.quantile(95))
        .hasMessage("probability must be from 0 to 1, but is 95.0");
    assertThatThrownBy(() -> Lift.of(auto, auto, 1, 95)).hasMessageStartingWith("mass must be");
  }
}
