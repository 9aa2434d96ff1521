package dev.credence.probability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class CategoricalTest {
  @Test
  void scoresAreNaturalLogs() {
    assertThat(Bernoulli.of(0.7).score(true)).isEqualTo(-0.35667494393873245);
    assertThat(Bernoulli.of(0.7).score(false)).isEqualTo(-1.203972804325936);
    assertThat(Discrete.of(1, 3, 6).score(2)).isEqualTo(-0.5108256237659907);
  }

  @Test
  void scoresSurviveWhereProbabilitiesUnderflow() {
    Discrete lopsided = Discrete.of(List.of(1, BigInteger.TEN.pow(1000)));
    assertThat(lopsided.score(0)).isCloseTo(-1000 * Math.log(10), within(1e-10));
  }

  @Test
  void weightsAreKeptInLowestTerms() {
    assertThat(Discrete.of(2, 6, 4)).hasToString("1:3:2");
    assertThat(Discrete.of(0.1, 0.3, 0.6)).isEqualTo(Discrete.of(1, 3, 6));
    assertThat(Discrete.of(Long.MAX_VALUE, Long.MAX_VALUE - 1).probability(0)).isEqualTo(0.5);
  }

  @Test
  void repeatedValuesMergeInTheOrderFirstGiven() {
    assertThat(Categorical.of(List.of("b", "a", "z", "b"), 1, 2, 0, 3)).hasToString("{b=2, a=1}");
    assertThat(Categorical.of(List.of("b", "a"))).isEqualTo(Categorical.uniform(List.of("a", "b")));
  }

  @Test
  void projectionAddsTheWeightsThatLandTogether() {
    List<String> faces = List.of("green", "blue", "blue", "blue", "red", "red");
    Categorical<Integer> die = Discrete.uniform(6).toCategorical();
    assertThat(die.map(faces::get)).hasToString("{green=1, blue=3, red=2}");
    assertThat(die.filter(face -> face % 2 == 0).support()).containsExactly(0, 2, 4);
    assertThat(die.expectation(face -> face + 1)).isCloseTo(3.5, within(1e-15));
  }

  @Test
  void aJointBringsLikelihoodsToACommonTotal() {
    Categorical<Boolean> cold = Categorical.of(List.of(true, false), 1, 9);
    Function<Boolean, Bernoulli> sneezes = hasCold -> Bernoulli.of(hasCold ? 0.86 : 0.03);
    assertThat(cold.joint(sneezes).weights()).hasToString("[86, 14, 27, 873]");
    assertThat(cold.joint(sneezes).probability(new Pair<>(true, true))).isEqualTo(0.086);
    assertThat(cold.observe(true, sneezes)).hasToString("{true=86, false=27}");
  }

  @Test
  void impossibleEvidenceIsAnError() {
    assertThatThrownBy(() -> Categorical.uniform(List.of(0.0)).observe(true, Bernoulli::of))
        .hasMessageContaining("impossible");
  }
}
