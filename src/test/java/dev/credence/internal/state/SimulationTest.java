package dev.credence.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.message.Decision;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.AhrensDieterMarsagliaTsangGammaSampler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Seeded simulations through the stages. The long ones check the figures that the manual gives. */
class SimulationTest {
  private static final int ARMS = 10;
  private static final String BANNERS =
      "snapshots: {grid: false}\nmodels: [{match: k, decisions: {arms: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}, memory: %s}]";

  private static double rate(int arm) {
    return 0.005 + 0.025 * arm / (ARMS - 1);
  }

  /**
   * Makes decisions in batches of at most 1% of those so far, and returns how often each arm won.
   */
  private static int[] play(
      Rig rig, int from, int to, IntToDoubleFunction rates, RandomGenerator random) {
    int[] chosen = new int[ARMS];
    for (int made = from; made < to; ) {
      int batch = Math.min(to - made, Math.max(10, Math.min(2000, made / 100)));
      rig.decisions.clear();
      rig.send(
          Stream.generate(() -> Request.of("k").withId(Long.toString(random.nextLong(), 36)))
              .limit(batch)
              .toList());
      List<Observation> seen = new ArrayList<>();
      for (Decision decision : rig.decisions) {
        chosen[decision.index()]++;
        seen.add(
            Observation.of("k", random.nextDouble() < rates.applyAsDouble(decision.index()))
                .withArm(decision.choice()));
      }
      rig.send(seen).advance(Duration.ofMillis(batch));
      made += batch;
    }
    return chosen;
  }

  private static int[] playTextbook(int decisions, RandomGenerator random) {
    UniformRandomProvider source = random::nextLong;
    int[][] counts = new int[ARMS][2];
    int[] chosen = new int[ARMS];
    DoubleSupplier[][] gammas = new DoubleSupplier[ARMS][2];
    for (DoubleSupplier[] arm : gammas) {
      Arrays.fill(
          arm, (DoubleSupplier) AhrensDieterMarsagliaTsangGammaSampler.of(source, 1, 1)::sample);
    }
    for (int made = 0; made < decisions; made++) {
      int best = 0;
      double bestOdds = -1;
      for (int arm = 0; arm < ARMS; arm++) {
        double odds = gammas[arm][1].getAsDouble() / gammas[arm][0].getAsDouble();
        best = odds > bestOdds ? arm : best;
        bestOdds = Math.max(odds, bestOdds);
      }
      chosen[best]++;
      int outcome = random.nextDouble() < rate(best) ? 1 : 0;
      gammas[best][outcome] =
          AhrensDieterMarsagliaTsangGammaSampler.of(source, 1 + ++counts[best][outcome], 1)::sample;
    }
    return chosen;
  }

  private static double meanRegret(int runs, Function<RandomGenerator, int[]> player) {
    return IntStream.range(0, runs)
        .parallel()
        .mapToObj(run -> player.apply(new SplittableRandom(run)))
        .mapToDouble(chosen ->
            IntStream.range(0, ARMS)
                .mapToDouble(arm -> chosen[arm] * (rate(ARMS - 1) - rate(arm)))
                .sum())
        .average()
        .orElseThrow();
  }

  @Test
  @Tag("long")
  void regretIsWithinATenthOfTextbookThompsonSampling() {
    double ours =
        meanRegret(
            200,
            random ->
                play(
                    new Rig(BANNERS.formatted("all")), 0, 1_000_000, SimulationTest::rate, random));
    double textbook = meanRegret(200, random -> playTextbook(1_000_000, random));
    System.out.printf("regret: %.1f clicks, textbook %.1f%n", ours, textbook);
    assertThat(ours).isCloseTo(textbook, within(0.1 * textbook));
  }

  @Test
  void withAHalfLifeItFindsTheNewBestArmAfterTheRatesSwap() {
    Rig rig = new Rig(BANNERS.formatted("{halfLife: 50s}"));
    RandomGenerator random = new SplittableRandom(1);
    IntToDoubleFunction swapped = arm -> rate(ARMS - 1 - arm);
    assertThat(play(rig, 0, 300_000, SimulationTest::rate, random)[ARMS - 1])
        .isGreaterThan(150_000);
    play(rig, 300_000, 500_000, swapped, random);
    assertThat(play(rig, 500_000, 700_000, swapped, random)[0]).isGreaterThan(100_000);
  }
}
