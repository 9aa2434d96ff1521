package dev.credence.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.probability.ChiSquare;
import dev.credence.probability.Discrete;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class PickerTest {
  private static final int DRAWS = 100_000;

  private static Picker picker(long seed, Map<String, Double> shares) {
    return new Picker(
        seed,
        "home",
        new TreeMap<>(shares)
            .entrySet().stream()
                .map(s -> new Choice(s.getKey(), s.getValue(), null, null, null, null))
                .toList());
  }

  private static List<String> draw(Function<String, Choice> pick) {
    return IntStream.range(0, DRAWS).mapToObj(i -> pick.apply("user-" + i).choice()).toList();
  }

  @Test
  void sharesAgreeWithTheProbabilities() {
    Map<String, Double> shares = Map.of("a", 0.6, "b", 0.39, "c", 0.01);
    Picker picker = picker(0, Map.of("a", 0.6, "b", 0.39, "c", 0.01, "never", 0.0));
    ChiSquare.assertFits(draw(picker::pick), shares);
    ChiSquare.assertFits(draw(picker::pickSticky), shares);
  }

  @Test
  void theSeedChangesTheDraws() {
    Map<String, Double> even = Map.of("a", 0.5, "b", 0.5);
    assertThat(draw(picker(1, even)::pick))
        .isEqualTo(draw(picker(1, even)::pick))
        .isNotEqualTo(draw(picker(2, even)::pick));
  }

  @Property(seed = "1", tries = 12)
  void fewStickyKeysMoveWhenTheWeightsDo(
      @ForAll @Size(min = 2, max = 6) List<@IntRange(min = 1, max = 50) Integer> weights,
      @ForAll long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    Discrete from = Discrete.of(weights);
    Discrete to =
        Discrete.of(weights.stream().map(weight -> weight * random.nextDouble(0.7, 1.3)).toList());
    Map<String, Double> before =
        from.support().stream().collect(Collectors.toMap(i -> "arm" + i, from::probability));
    Map<String, Double> after =
        to.support().stream().collect(Collectors.toMap(i -> "arm" + i, to::probability));
    double variation =
        from.support().stream()
                .mapToDouble(i -> Math.abs(from.probability(i) - to.probability(i)))
                .sum()
            / 2;

    List<String> first = draw(picker(0, before)::pickSticky);
    List<String> second = draw(picker(0, after)::pickSticky);
    assertThat(
            (double)
                IntStream.range(0, DRAWS).filter(i -> !first.get(i).equals(second.get(i))).count())
        .isLessThanOrEqualTo(2 * variation * DRAWS);
    ChiSquare.assertFits(second, after);
  }

  @Property(seed = "1", tries = 200)
  void aRecordKeyGivesBackItsKeyAndArm(
      @ForAll @Chars({'a', '|', '\\'}) @StringLength(min = 1, max = 6) String key,
      @ForAll @Chars({'a', '|', '\\'}) @StringLength(max = 6) String name) {
    String arm = name.isEmpty() ? null : name;
    assertThat(Forget.ofRecordKey(Snapshot.recordKey(key, arm))).isEqualTo(new Forget(key, arm));
  }

  @Test
  void anIdThatComesAgainWithOtherArmsDrawsAtTheLoggedProbability() {
    Picker three = picker(0, Map.of("a", 1 / 3.0, "b", 1 / 3.0, "c", 1 / 3.0));
    Map<String, Double> even = Map.of("b", 0.5, "c", 0.5);
    Picker two = picker(0, even);
    ChiSquare.assertFits(
        IntStream.range(0, DRAWS)
            .mapToObj(i -> "r" + i)
            .filter(id -> three.pick(id).choice().equals("a"))
            .map(id -> two.pick(id).choice())
            .toList(),
        even);
  }

  /** The first release made these choices, and users must keep them. */
  @Test
  void stickyChoicesNeverChange() {
    assertThat(
            String.join(
                "",
                draw(picker(0, Map.of("a", 0.5, "b", 0.3, "c", 0.2))::pickSticky).subList(0, 30)))
        .isEqualTo("bbbabbabaaabacaaccbbababaabcba");
  }
}
