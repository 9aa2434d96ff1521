package dev.credence.bench;

import dev.credence.internal.attribution.Attributor;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.model.Rules;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Shard;
import dev.credence.internal.storage.HeapTable;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * The cost of one snapshot of a busy arm whose clicks come seven minutes late, with its part of the
 * weights and the pool.
 */
final class LateClicksBench {
  private static final int KEYS = 5;
  private static final int ARMS = 4;
  private static final int WARMING_SECONDS = 3600;
  private static final int TIMED_SECONDS = 600;

  private LateClicksBench() {}

  static String measure(String model) {
    Rules rules = Configuration.parse("models: [{match: '*', " + model + "}]").rules();
    SnapshotBench.Sink sink = new SnapshotBench.Sink();
    Queue<byte[]> shuffle = new ArrayDeque<>();
    Queue<Reward> clicks = new PriorityQueue<>(Comparator.comparing(Reward::time));
    RandomGenerator random = new SplittableRandom(1);
    EventBatch batch = new EventBatch(rules);
    Attributor attributor =
        new Attributor(rules, new HeapTable(), Long.MAX_VALUE, reject -> {}, sink.now);
    Shard shard =
        new Shard(
            rules,
            new Shard.Place(0, 1, (partition, lesson) -> shuffle.add(lesson)),
            new HeapTable(),
            new HeapTable(),
            Long.MAX_VALUE,
            sink,
            sink.now);
    long nanos = 0;
    for (int second = -WARMING_SECONDS; second < TIMED_SECONDS; second++) {
      Instant now = Instant.ofEpochMilli(sink.now);
      for (int view = 0; view < 3 * KEYS * ARMS; view++) {
        String id = second + "/" + view;
        batch.add(
            new Observation("k" + view % KEYS, "a" + view % ARMS, 0, 1, id, now), sink, sink.now);
        if (random.nextInt(50) == 0) {
          clicks.add(
              Reward.of(id).withTime(now.plusMillis((long) (420_000 * random.nextExponential()))));
        }
      }
      while (!clicks.isEmpty() && !clicks.element().time().isAfter(now)) {
        batch.add(clicks.remove(), sink, sink.now);
      }
      batch.drain(
          1,
          (partition, none) -> {},
          (partition, trials) ->
              attributor.accept(0, trials, sink.now, 1, (only, deltas) -> shuffle.add(deltas)));
      long start = System.nanoTime();
      while (!shuffle.isEmpty()) {
        shard.accept(shuffle.remove(), sink.now, sink.now, Progress.COMPLETE, () -> true);
      }
      sink.now += 1000;
      // While it warms up, a snapshot a minute is enough.
      if (second % 60 == 0 || second > -TIMED_SECONDS) {
        shard.publishDue(sink.now, Progress.COMPLETE, Progress.COMPLETE, () -> true);
      }
      nanos += second < 0 ? 0 : System.nanoTime() - start;
    }
    return "%.0f µs".formatted(nanos / 1e3 / (TIMED_SECONDS * KEYS * ARMS));
  }
}
