package dev.credence.posterior;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;

/** Payoffs, expected loss and lift, against enumeration. */
class PayoffTest {
  private static final List<BigDecimal> PAYOFFS =
      Stream.of("1", "2", "3", "0.5", "2.5").map(BigDecimal::new).toList();

  @Property(tries = 200, seed = "1")
  void onAFixedGridTheyAreExact(@ForAll long seed) {
    Random random = new Random(seed);
    List<BigDecimal> points =
        Stream.concat(Stream.of(3), random.ints(4, 0, 11).boxed())
            .distinct()
            .sorted()
            .map(tenths -> BigDecimal.valueOf(tenths, 1))
            .toList();
    Grid grid = Grid.fixed(points, new Prior.Uniform(), Inspection.PERFECT);
    List<Posterior> arms =
        Stream.generate(() -> grid.posterior(random.nextInt(3), random.nextInt(4)))
            .limit(3)
            .toList();
    List<BigDecimal> payoffs = random.ints(3, 0, PAYOFFS.size()).mapToObj(PAYOFFS::get).toList();
    Goal goal = random.nextBoolean() ? Goal.MAX : Goal.MIN;
    double[] pBest = new double[3];
    double[] loss = new double[3];
    NavigableMap<Double, Double> ratios = new TreeMap<>();
    int size = points.size();
    for (int all = 0; all < size * size * size; all++) {
      int[] at = {all % size, all / size % size, all / size / size};
      double probability =
          IntStream.range(0, 3)
              .mapToDouble(arm -> arms.get(arm).probs[at[arm]])
              .reduce(1, (a, b) -> a * b);
      List<Double> values =
          IntStream.range(0, 3)
              .mapToObj(arm -> payoffs.get(arm).multiply(points.get(at[arm])).doubleValue())
              .toList();
      double best = goal == Goal.MAX ? Collections.max(values) : Collections.min(values);
      for (int arm = 0; arm < 3; arm++) {
        pBest[arm] +=
            values.get(arm) == best ? probability / Collections.frequency(values, best) : 0;
        loss[arm] += probability * Math.abs(best - values.get(arm));
      }
      ratios.merge(
          values.get(1).equals(values.get(0)) ? 1 : values.get(1) / values.get(0),
          probability,
          Double::sum);
    }

    List<Standing> standings =
        Standing.among(arms, payoffs.stream().map(BigDecimal::doubleValue).toList(), goal);
    assertThat(standings.stream().mapToDouble(Standing::pBest).toArray())
        .containsExactly(pBest, within(1e-9));
    assertThat(standings.stream().mapToDouble(Standing::expectedLoss).toArray())
        .containsExactly(loss, within(1e-9));
    Lift lift =
        Lift.of(
            arms.get(1),
            arms.get(0),
            payoffs.get(1).doubleValue() / payoffs.get(0).doubleValue(),
            0.9);
    assertThat(lift.pPositive()).isCloseTo(sum(ratios.tailMap(1.0, false)), within(1e-9));
    double[] expected =
        DoubleStream.of(0.05, 0.5, 0.95)
            .map(reach ->
                ratios.keySet().stream()
                    .filter(ratio -> sum(ratios.headMap(ratio, true)) >= reach - 1e-12)
                    .findFirst()
                    .orElseThrow())
            .map(ratio -> Math.min(1e6, ratio - 1))
            .toArray();
    assertThat(
            Stream.of(lift.low(), lift.median(), lift.high())
                .mapToDouble(figure -> figure == null ? 1e6 : figure)
                .toArray())
        .containsExactly(expected, within(1e-9));
  }

  private static double sum(Map<Double, Double> probabilities) {
    return probabilities.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  @Property(tries = 40, seed = "1")
  void theAutoGridAgreesWithAVeryFineOne(@ForAll long seed) {
    Random random = new Random(seed);
    int[][] counts =
        Stream.generate(() ->
                new int[] {
                  random.nextInt(4) * random.nextInt(30), random.nextInt(3) * random.nextInt(100)
                })
            .limit(3)
            .toArray(int[][]::new);
    counts[0][0] += 5;
    List<Double> payoffs =
        Stream.of(counts)
            .map(arm -> random.nextDouble(0.7, 1.4) * (arm[0] + arm[1] + 2) / (arm[0] + 1))
            .toList();
    Goal goal = random.nextBoolean() ? Goal.MAX : Goal.MIN;
    List<List<Posterior>> both =
        Stream.of(Grid.auto(new Prior.Uniform(), Inspection.PERFECT), FINE)
            .map(grid -> Stream.of(counts).map(arm -> grid.posterior(arm[0], arm[1])).toList())
            .toList();
    List<Standing> found = Standing.among(both.get(0), payoffs, goal);
    List<Standing> exact = Standing.among(both.get(1), payoffs, goal);
    for (int arm = 0; arm < 3; arm++) {
      assertThat(found.get(arm).pBest()).isCloseTo(exact.get(arm).pBest(), within(0.002));
      assertThat(found.get(arm).expectedLoss())
          .isCloseTo(exact.get(arm).expectedLoss(), within(0.002));
    }
    List<Lift> lifts =
        both.stream()
            .map(arms -> Lift.of(arms.get(1), arms.get(0), payoffs.get(1) / payoffs.get(0), 0.95))
            .toList();
    double sd = (requireNonNull(lifts.get(1).high()) - requireNonNull(lifts.get(1).low())) / 3.92;
    assertThat(lifts.get(0).pPositive()).isCloseTo(lifts.get(1).pPositive(), within(0.002));
    for (Function<Lift, @Nullable Double> figure :
        List.<Function<Lift, @Nullable Double>>of(Lift::low, Lift::median, Lift::high)) {
      assertThat(figure.apply(lifts.get(0)))
          .isCloseTo(figure.apply(lifts.get(1)), within(0.02 * sd));
    }
  }

  @Property(tries = 200, seed = "1")
  void extremeCountsAndPayoffsGiveSoundAnswers(@ForAll long seed) {
    Random random = new Random(seed);
    Grid grid =
        Grid.auto(
            random.nextBoolean() ? new Prior.Uniform() : new Prior.Beta(0.01, 0.01),
            Inspection.PERFECT);
    DoubleSupplier count =
        () -> random.nextInt(2) * Math.floor(Math.pow(10, random.nextDouble(14)));
    List<Posterior> arms =
        Stream.generate(() -> grid.posterior(count.getAsDouble(), count.getAsDouble()))
            .limit(3)
            .toList();
    List<Double> payoffs =
        Stream.generate(() -> Math.pow(10, random.nextInt(2) * random.nextDouble(-12, 12)))
            .limit(3)
            .toList();
    List<Standing> standings =
        Standing.among(arms, payoffs, random.nextBoolean() ? Goal.MAX : Goal.MIN);
    assertThat(standings.stream().mapToDouble(Standing::pBest).sum()).isCloseTo(1, within(1e-9));
    assertThat(standings)
        .allMatch(
            standing -> standing.expectedLoss() >= 0 && Double.isFinite(standing.expectedLoss()));
    assertThat(Lift.of(arms.get(0), arms.get(1), payoffs.get(0) / payoffs.get(1), 0.95).pPositive())
        .isBetween(0.0, 1.0);
  }

  private static final Grid FINE =
      Grid.fixed(
          GridPoints.linear(new BigDecimal("0.00005"), new BigDecimal("0.99995"), 10_000),
          new Prior.Uniform(),
          Inspection.PERFECT);

  @Property(tries = 60, seed = "1")
  void armsThatLeaveGiveWhatANewContestWould(@ForAll long seed, @ForAll boolean fixed) {
    Random random = new Random(seed);
    Grid grid =
        fixed
            ? Grid.fixed(
                Stream.of("0.1", "0.2", "0.3", "0.6").map(BigDecimal::new).toList(),
                new Prior.Uniform(),
                Inspection.PERFECT)
            : Grid.auto(new Prior.Uniform(), Inspection.PERFECT);
    List<Posterior> arms =
        Stream.generate(() -> grid.posterior(6 + random.nextInt(3), 20 + random.nextInt(5)))
            .limit(8)
            .toList();
    List<Double> payoffs = random.doubles(8, 1, fixed ? Math.nextUp(1.0) : 1.1).boxed().toList();
    Goal goal = random.nextBoolean() ? Goal.MAX : Goal.MIN;
    BitSet firstTwo = BitSet.valueOf(new long[] {0b11});
    double[] reused = Contest.among(arms, payoffs, goal).pBestWithout(firstTwo).orElseThrow();
    DoubleStream afresh =
        Standing.among(arms.subList(2, 8), payoffs.subList(2, 8), goal).stream()
            .mapToDouble(Standing::pBest);
    assertThat(reused)
        .containsExactly(
            DoubleStream.concat(DoubleStream.of(0, 0), afresh).toArray(),
            within(fixed ? 1e-9 : 1e-3));
  }

  @Example
  void aContestThatOneArmDominatesSaysNothingOfTheRest() {
    Grid grid = Grid.auto(new Prior.Uniform(), Inspection.PERFECT);
    List<Posterior> arms =
        List.of(grid.posterior(9000, 1000), grid.posterior(10, 990), grid.posterior(12, 988));
    assertThat(
            Contest.among(arms, List.of(1.0, 1.0, 1.0), Goal.MAX)
                .pBestWithout(BitSet.valueOf(new long[] {1})))
        .isEmpty();
  }
}
