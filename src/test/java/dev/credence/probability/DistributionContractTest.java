package dev.credence.probability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every distribution and every sampler must do. */
class DistributionContractTest {
  private static final BigInteger HUGE = BigInteger.TEN.pow(400);

  record Case<T>(
      Distribution<T> distribution,
      Function<RandomGenerator, T> sampler,
      Map<T, Double> truth,
      T outsider) {
    void check() {
      RandomGenerator random = new SplittableRandom(1);
      ChiSquare.assertFits(
          Stream.generate(() -> sampler.apply(random)).limit(100_000).toList(), truth);
      assertThat(distribution.support()).containsExactlyInAnyOrderElementsOf(truth.keySet());
      truth.forEach((value, p) -> {
        assertThat(distribution.score(value)).isCloseTo(Math.log(p), within(1e-14));
        assertThat(distribution.probability(value)).isCloseTo(p, within(1e-15));
        assertThat(distribution.toCategorical().probability(value)).isCloseTo(p, within(1e-15));
      });
      if (!truth.containsKey(outsider)) {
        assertThat(distribution.score(outsider)).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThat(distribution.probability(outsider)).isZero();
      }
    }
  }

  static Stream<Case<?>> cases() {
    List<Case<?>> cases = new ArrayList<>();
    Map<Boolean, Double> biased = Map.of(true, 0.7, false, 0.3);
    cases.add(new Case<>(Bernoulli.of(0.7), Bernoulli.of(0.7)::sample, biased, true));
    cases.add(new Case<>(Bernoulli.of(0.7), random -> Bernoulli.flip(0.7, random), biased, true));
    cases.add(new Case<>(Bernoulli.of(0.5), Bernoulli::flip, Map.of(true, 0.5, false, 0.5), true));
    cases.add(new Case<>(Bernoulli.of(0), Bernoulli.of(0)::sample, Map.of(false, 1.0), true));
    cases.add(new Case<>(Bernoulli.of(1), Bernoulli.of(1)::sample, Map.of(true, 1.0), false));
    Map<Integer, Double> tenths = Map.of(0, 0.1, 2, 0.3, 3, 0.6);
    Map.of(
            Discrete.of(1, 0, 3, 6), tenths,
            Discrete.of(1e307, 0, 3e307, 6e307, 0), tenths,
            Discrete.of(List.of(HUGE, HUGE.add(BigInteger.ONE))), Map.of(0, 0.5, 1, 0.5),
            Discrete.uniform(1), Map.of(0, 1.0),
            Discrete.uniform(100),
                IntStream.range(0, 100).boxed().collect(Collectors.toMap(i -> i, i -> 0.01)))
        .forEach((discrete, truth) -> {
          Categorical<Integer> categorical = discrete.toCategorical();
          cases.add(new Case<>(discrete, discrete::sample, truth, -1));
          cases.add(new Case<>(discrete, discrete::sampleOnce, truth, 100));
          cases.add(new Case<>(categorical, categorical::sample, truth, -1));
          cases.add(new Case<>(categorical, categorical::sampleOnce, truth, 100));
        });
    return cases.stream();
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("cases")
  void drawsAndScoresAgreeWithTheWeights(Case<?> given) {
    given.check();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -1       | weights[1] must be finite and not negative, but is -1.0
          NaN      | weights[1] must be finite and not negative, but is NaN
          Infinity | weights[1] must be finite and not negative, but is Infinity
          0        | weights must not all be 0, but all 2 are
          """)
  void badWeightsAreRefusedByNameAndValue(double weight, String message) {
    assertThatThrownBy(() -> Discrete.of(0, weight)).hasMessage(message);
    assertThatThrownBy(() -> Categorical.of(List.of("a", "b"), 0, weight)).hasMessage(message);
  }

  @ParameterizedTest
  @ValueSource(doubles = {-0.1, 1.1, Double.NaN})
  void badProbabilitiesAreRefused(double p) {
    assertThatThrownBy(() -> Bernoulli.of(p)).hasMessage("p must be from 0 to 1, but is " + p);
  }

  @Test
  void emptyAndMismatchedListsAreRefused() {
    assertThatThrownBy(() -> Discrete.of(List.of())).hasMessage("weights must not be empty");
    assertThatThrownBy(() -> Categorical.uniform(List.of())).hasMessage("values must not be empty");
    assertThatThrownBy(() -> Categorical.of(List.of("a", "b"), 1))
        .hasMessage("weights must be one for each of the 2 values, but there are 1");
  }
}
