package dev.credence.bench;

import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.model.Rules;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Shard;
import dev.credence.internal.storage.HeapTable;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.posterior.Goal;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Inspection;
import dev.credence.posterior.Prior;
import dev.credence.posterior.Standing;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ChengBetaSampler;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.simple.RandomSource;
import org.apache.commons.statistics.distribution.BetaDistribution;

/**
 * P(best) from counts, against 10,000-draw Monte Carlo. The truth is a fine sum over exact CDFs.
 */
final class BestArmBench {
  private static final int DRAWS = 10_000;
  private static final Grid GRID = Grid.auto(new Prior.Uniform(), Inspection.PERFECT);

  private BestArmBench() {}

  static void run() {
    UniformRandomProvider random = RandomSource.XO_RO_SHI_RO_128_PP.create(1L);
    for (int arms : new int[] {2, 10, 100, 1000}) {
      List<Counts> counts =
          random
              .ints(arms, 2000, 20_000)
              .mapToObj(
                  trials -> new Counts(Math.rint(trials * random.nextDouble(0.018, 0.022)), trials))
              .toList();
      double[] truth = truth(counts);
      Supplier<double[]> computed =
          () ->
              Standing.among(
                      counts.stream()
                          .map(arm -> GRID.posterior(arm.successes(), arm.failures()))
                          .toList(),
                      Goal.MAX)
                  .stream()
                  .mapToDouble(Standing::pBest)
                  .toArray();
      Supplier<double[]> simulated = () -> monteCarlo(counts, random);
      double ours = micros(computed);
      double theirs = micros(simulated);
      System.out.printf(
          "  %4d arms: %,9.1f us, error %.5f; Monte Carlo %,10.1f us, error %.5f; %.0f times as fast%n",
          arms,
          ours,
          error(computed.get(), truth),
          theirs,
          error(simulated.get(), truth),
          theirs / ours);
      List<Double> payoffs = random.doubles(arms, 0.95, 1.05).boxed().toList();
      double withPayoffs =
          micros(() ->
              Standing.among(
                      counts.stream()
                          .map(arm -> GRID.posterior(arm.successes(), arm.failures()))
                          .toList(),
                      payoffs,
                      Goal.MAX)
                  .stream()
                  .mapToDouble(Standing::pBest)
                  .toArray());
      System.out.printf(
          "             with payoffs %,9.1f us; three slots %,9.1f us after a change, %,9.1f us with none%n",
          withPayoffs, micros(slots(counts, true)), micros(slots(counts, false)));
    }
  }

  /**
   * Asks a shard for three slots. If the key is changing, every arm gets a trial before each
   * request.
   */
  private static Supplier<double[]> slots(List<Counts> counts, boolean changing) {
    Rules rules = Configuration.defaults().rules();
    SnapshotBench.Sink sink = new SnapshotBench.Sink();
    Shard shard =
        new Shard(
            rules,
            new Shard.Place(0, 1, (partition, lesson) -> {}),
            new HeapTable(),
            new HeapTable(),
            Long.MAX_VALUE,
            sink,
            sink.now);
    EventBatch batch = new EventBatch(rules);
    IntStream.range(0, counts.size())
        .forEach(arm ->
            batch.add(
                Observation.counted(
                        "k", (long) counts.get(arm).successes(), (long) counts.get(arm).trials())
                    .withArm("a" + arm),
                sink,
                sink.now));
    return () -> {
      IntStream.range(0, changing ? counts.size() : 0)
          .forEach(arm ->
              batch.add(
                  Observation.of("k", ThreadLocalRandom.current().nextInt(50) == 0)
                      .withArm("a" + arm),
                  sink,
                  sink.now));
      batch.add(Request.of("k").withCount(3), sink, sink.now);
      batch.drain(
          1,
          (partition, record) ->
              shard.accept(record, sink.now, sink.now, Progress.COMPLETE, () -> true),
          (partition, trials) -> {});
      return new double[] {1};
    };
  }

  private static double micros(Supplier<double[]> method) {
    double best = Double.POSITIVE_INFINITY;
    for (int round = 0; round < 4; round++) {
      long start = System.nanoTime();
      double calls = 0;
      while (System.nanoTime() - start < 500_000_000) {
        calls += Arrays.stream(method.get()).sum();
      }
      best = Math.min(best, (System.nanoTime() - start) / calls / 1000);
    }
    return best;
  }

  private static double[] monteCarlo(List<Counts> counts, UniformRandomProvider random) {
    ContinuousSampler[] arms =
        counts.stream()
            .map(arm -> ChengBetaSampler.of(random, arm.successes() + 1, arm.failures() + 1))
            .toArray(ContinuousSampler[]::new);
    double[] wins = new double[arms.length];
    for (int draw = 0; draw < DRAWS; draw++) {
      int best = 0;
      double highest = -1;
      for (int arm = 0; arm < arms.length; arm++) {
        double rate = arms[arm].sample();
        best = rate > highest ? arm : best;
        highest = Math.max(rate, highest);
      }
      wins[best] += 1.0 / DRAWS;
    }
    return wins;
  }

  private static double[] truth(List<Counts> counts) {
    List<BetaDistribution> arms =
        counts.stream()
            .map(arm -> BetaDistribution.of(arm.successes() + 1, arm.failures() + 1))
            .toList();
    double[] pBest = new double[arms.size()];
    double step = 0.00005;
    for (int i = 150; i < 1200; i++) {
      double rate = i * step;
      double[] below = arms.stream().mapToDouble(arm -> arm.cumulativeProbability(rate)).toArray();
      double all = Arrays.stream(below).reduce(1, (a, b) -> a * b);
      for (int arm = 0; arm < pBest.length && all > 0; arm++) {
        pBest[arm] += step * arms.get(arm).density(rate) * all / below[arm];
      }
    }
    return pBest;
  }

  private static double error(double[] found, double[] truth) {
    return IntStream.range(0, truth.length)
        .mapToDouble(arm -> Math.abs(found[arm] - truth[arm]))
        .max()
        .orElseThrow();
  }
}
