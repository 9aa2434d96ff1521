package dev.credence.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.credence.probability.Discrete;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JumpFilterTest {
  private static final double CHANGE_EVERY = 500;
  private static final Inspection FLAWED =
      new Inspection(new BigDecimal("0.9"), new BigDecimal("0.99"));

  /**
   * The textbook recursion, on so many cells of log-odds that it is exact: it merges no runs and
   * fits no peaks.
   */
  private static final class Reference {
    final double[] rates =
        IntStream.range(0, 12_000).mapToDouble(i -> LogOdds.toRate(-90 + i * 0.01)).toArray();
    final double[] fresh;
    final Grid grid;
    double[] probs;

    Reference(Prior.Beta prior, Grid grid) {
      this.grid = grid;
      fresh = masses(Grid.widened(prior));
      probs = masses(prior);
    }

    private double[] masses(Prior.Beta beta) {
      return Posterior.normalize(
          Arrays.stream(rates)
              .map(p -> Math.pow(p, beta.a()) * Math.pow(1 - p, beta.b()))
              .toArray());
    }

    void step(double kept, double successes, double failures) {
      double[] logs = new double[rates.length];
      Arrays.setAll(
          logs,
          i ->
              Math.log(kept * probs[i] + (1 - kept) * fresh[i])
                  + successes * Math.log(grid.chanceOfTrue(rates[i]))
                  + failures * Math.log1p(-grid.chanceOfTrue(rates[i])));
      double highest = Arrays.stream(logs).max().orElseThrow();
      probs =
          Posterior.normalize(Arrays.stream(logs).map(log -> Math.exp(log - highest)).toArray());
    }

    double expect(DoubleUnaryOperator value) {
      return IntStream.range(0, rates.length)
          .mapToDouble(i -> probs[i] * value.applyAsDouble(rates[i]))
          .sum();
    }
  }

  /**
   * While there are too few steps to merge any, and the test is perfect, only the grid's own error
   * is left.
   */
  @ParameterizedTest
  @CsvSource({
    "0.01,200,0.04,50,false",
    "0.01,200,0.005,50,false",
    "0.01,200,0.2,50,true",
    "0.01,200,0.03,500,true",
    "3e-6,1e6,2e-5,100000,false",
    "0.3,200,0.4,100,false",
    "0.98,100,0.9,40,false"
  })
  void itAgreesWithTheExactRecursion(
      double usual, double strength, double jumped, int lot, boolean flawed) {
    Prior.Beta prior = new Prior.Beta(usual * strength, (1 - usual) * strength);
    Grid grid = Grid.auto(prior, flawed ? FLAWED : Inspection.PERFECT);
    Reference exact = new Reference(prior, grid);
    JumpFilter filter = JumpFilter.of(grid, CHANGE_EVERY);
    RandomGenerator random = new SplittableRandom(1);
    for (int step = 0; step < 100; step++) {
      double q = grid.chanceOfTrue(step < 70 ? usual : jumped);
      double successes = (double) random.doubles(lot).filter(u -> u < q).count();
      filter = filter.after(step, successes, lot - successes);
      exact.step(step == 0 ? 1 : Math.exp(-1 / CHANGE_EVERY), successes, lot - successes);

      Posterior posterior = filter.posterior();
      double mean = exact.expect(rate -> rate);
      double sd = Math.sqrt(exact.expect(rate -> (rate - mean) * (rate - mean)));
      boolean merged = step >= 24 || flawed;
      assertThat(posterior.mean())
          .as("step %d", step)
          .isCloseTo(mean, within((merged ? 0.15 : 0.005) * sd));
      for (double share : new double[] {0.025, 0.5, 0.99}) {
        double limit = posterior.quantile(share);
        double reached =
            exact.expect(rate ->
                Math.max(0, Math.min(1, 0.5 + (LogOdds.of(limit) - LogOdds.of(rate)) / 0.01)));
        assertThat(reached).as("step %d", step).isCloseTo(share, within(merged ? 0.05 : 0.002));
      }
    }
  }

  @Test
  void onAFixedGridItIsTheRecursionAndKeepsToThePointsThatThePriorAllows() {
    double[] points = {0, 0.1, 0.3, 0.5};
    Grid grid =
        Grid.fixed(
            Arrays.stream(points).mapToObj(BigDecimal::valueOf).toList(),
            new Prior.Weighted(Discrete.of(1, 8, 0, 1)),
            Inspection.PERFECT);
    JumpFilter filter = JumpFilter.of(grid, CHANGE_EVERY);
    double[] probs = {0.1, 0.8, 0, 0.1};
    int[] successes = {0, 1, 1, 0, 2, 4, 6, 5};
    for (int step = 0; step < successes.length; step++) {
      filter = filter.after(step, successes[step], 10 - successes[step]);
      double kept = step == 0 ? 1 : Math.exp(-1 / CHANGE_EVERY);
      for (int i = 0; i < probs.length; i++) {
        probs[i] =
            (kept * probs[i] + (i == 2 ? 0 : (1 - kept) / 3))
                * Math.pow(points[i], successes[step])
                * Math.pow(1 - points[i], 10 - successes[step]);
      }
      assertThat(filter.posterior().probs)
          .containsExactly(Posterior.normalize(probs), within(1e-5));
    }
    assertThat(filter.lastJump()).hasValue(5);
  }

  @Test
  void twoNarrowPeaksThatLieFarApartBothKeepTheirMass() {
    Grid grid = Grid.auto(new Prior.Uniform(), Inspection.PERFECT);
    for (double trials : new double[] {1e6, 1e9, 1e12, 0x1p53}) {
      for (double rate : new double[] {3e-6, 0.3, 1 - 3e-6}) {
        Posterior posterior =
            JumpFilter.of(grid, 1)
                .after(0, rate * trials, (1 - rate) * trials)
                .after(1, 0, 0)
                .posterior();
        double sd = Math.sqrt((rate * (1 - rate) + 1 / trials) / trials);
        assertThat(posterior.atMost(rate + 12 * sd) - posterior.atMost(rate - 12 * sd))
            .isCloseTo(Math.exp(-1), within(0.01));
        assertThat(posterior.mean())
            .isCloseTo(Math.exp(-1) * rate + (1 - Math.exp(-1)) / 2, within(0.002));
        assertThat(posterior.support()).hasSizeLessThan(400).isSorted();
      }
    }
  }

  @Test
  void timeAloneNamesNoJump() {
    JumpFilter filter = JumpFilter.of(Grid.auto(new Prior.Beta(2, 198), Inspection.PERFECT), 30);
    for (int day = 0; day < 400; day++) {
      filter = filter.after(day, day % 30 == 15 ? 1 : 0, 3);
      assertThat(filter.lastJump()).as("day %d", day).isEmpty();
    }
    assertThat(filter.runs()).noneMatch(run -> run.failures() == 1200 && run.probability() > 0.5);
  }

  @Test
  void stepsOutOfOrderAreRefused() {
    JumpFilter filter =
        JumpFilter.of(Grid.auto(new Prior.Uniform(), Inspection.PERFECT), 30).after(5, 1, 1);
    assertThatThrownBy(() -> filter.after(4, 1, 1))
        .hasMessage("a step at 4 cannot follow one at 5");
  }

  @Test
  void neitherAWrongPriorNorALongPauseNamesAJump() {
    JumpFilter filter = JumpFilter.of(Grid.auto(new Prior.Beta(2, 198), Inspection.PERFECT), 1000);
    for (int step = 0; step < 50; step++) {
      filter = filter.after(step, 10, 40);
      assertThat(filter.lastJump()).as("step %d", step).isEmpty();
    }
    assertThat(filter.posterior().mean()).isCloseTo(0.2, within(0.002));
    assertThat(filter.after(100_000, 10, 40).lastJump()).isEmpty();
    assertThat(filter.after(50, 40, 10).lastJump()).hasValue(50);
  }

  /**
   * Every quantity is spread over the orders of magnitude that the settings and the limits allow.
   */
  @Property(seed = "1", tries = 1500)
  void anyLegalStepsGiveAProperPosterior(@ForAll long seed) {
    Random random = new Random(seed);
    Prior prior =
        new Prior.Beta(
            Math.pow(10, random.nextDouble(-6, 12)), Math.pow(10, random.nextDouble(-6, 12)));
    Inspection test =
        List.of(
                Inspection.PERFECT,
                FLAWED,
                new Inspection(BigDecimal.ONE, new BigDecimal("0.999")),
                new Inspection(new BigDecimal("0.5"), BigDecimal.ONE))
            .get(random.nextInt(4));
    Grid grid =
        random.nextInt(4) > 0
            ? Grid.auto(prior, test)
            : Grid.fixed(
                GridPoints.linear(BigDecimal.ZERO, BigDecimal.ONE, 11), new Prior.Uniform(), test);
    JumpFilter filter = JumpFilter.of(grid, Math.pow(10, random.nextDouble(12.5)));
    long time = 0;
    for (int step = 0; step < 30; step++) {
      time += (long) Math.pow(10, random.nextDouble(-1, 11));
      double trials = Math.floor(Math.pow(10, random.nextDouble(-1, step % 7 == 0 ? 14.4 : 4)));
      double rarer = Math.floor(trials * Math.pow(10, random.nextDouble(-7, 0.1)) / 2);
      filter =
          random.nextInt(4) > 0
              ? filter.after(time, rarer, trials - rarer)
              : filter.after(time, trials - rarer, rarer);
      if (step % 6 == 5) {
        Posterior posterior = filter.posterior();
        assertThat(Arrays.stream(posterior.probs).sum()).isCloseTo(1, within(1e-9));
        assertThat(posterior.support()).hasSizeLessThan(2000).isSorted();
        assertThat(List.of(0.0, posterior.quantile(0.025), posterior.quantile(0.975), 1.0))
            .isSorted();
        assertThat(posterior.sd()).isBetween(0.0, 0.5 + 1e-9);
        assertThat(Standing.among(List.of(posterior, posterior), Goal.MAX).get(0).pBest())
            .isCloseTo(0.5, within(1e-6));
      }
    }
  }
}
