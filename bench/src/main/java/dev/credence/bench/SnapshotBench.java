package dev.credence.bench;

import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.output.Origin;
import dev.credence.internal.output.Outputs;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Shard;
import dev.credence.internal.storage.HeapTable;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * The cost of one snapshot of a key with a full timeline, from its delta to its JSON, with no Kafka
 * or RocksDB.
 */
final class SnapshotBench {
  private static final int KEYS = 20;
  private static final int SECONDS = 3600;

  private final EventBatch batch;
  private final Shard shard;
  private final RandomGenerator random = new SplittableRandom(1);
  private final Sink sink = new Sink();

  private SnapshotBench(String model) {
    Rules rules =
        Configuration.parse(
                "models: [{match: '*', prior: {mean: 0.01, strength: 200}, " + model + "}]")
            .rules();
    batch = new EventBatch(rules);
    shard =
        new Shard(
            rules,
            new Shard.Place(0, 1, (partition, lesson) -> {}),
            new HeapTable(),
            new HeapTable(),
            Long.MAX_VALUE,
            sink,
            sink.now);
  }

  static void run() {
    for (String feature :
        List.of(
            "grid: auto",
            "inspection: {sensitivity: 0.9, specificity: 0.99}",
            "grid: {from: 0, to: 0.1, points: 101}")) {
      System.out.printf(
          "  %-52s all: %s; adaptive: %s%n",
          feature, measure(feature + ", memory: all"), measure(feature + ", memory: adaptive"));
    }
    for (String model :
        List.of(
            "memory: all",
            "memory: adaptive",
            "prior: learned",
            "prior: learned, memory: adaptive")) {
      System.out.printf("  %-52s %s%n", "late clicks, " + model, LateClicksBench.measure(model));
    }
  }

  private static String measure(String model) {
    SnapshotBench bench = new SnapshotBench(model);
    for (int hour = 0; hour < 401 * 24; hour += hour < 390 * 24 ? 24 : 1) {
      bench.tick(Duration.ofHours(hour < 390 * 24 ? 24 : 1), 3000);
    }
    for (int minute = 0; minute < 240; minute++) {
      bench.tick(Duration.ofMinutes(1), 50);
    }
    // The first hour warms up. Each holds one of the hourly mergers of steps.
    bench.liveHour();
    return bench.liveHour();
  }

  private String liveHour() {
    sink.bytes = 0;
    long start = System.nanoTime();
    for (int second = 0; second < SECONDS; second++) {
      tick(Duration.ofSeconds(1), 1);
    }
    return "%.0f µs, %d bytes"
        .formatted(
            (System.nanoTime() - start) / 1e3 / (SECONDS * KEYS), sink.bytes / (SECONDS * KEYS));
  }

  private void tick(Duration time, int parts) {
    for (int key = 0; key < KEYS; key++) {
      batch.add(
          Observation.counted(
              "line-" + key, random.doubles(parts).filter(u -> u < 0.02).count(), parts),
          sink,
          sink.now);
    }
    batch.drain(
        1,
        (partition, deltas) ->
            shard.accept(deltas, sink.now, sink.now, Progress.COMPLETE, () -> true),
        (partition, trials) -> {});
    sink.now += time.toMillis();
    shard.publishDue(sink.now, Progress.COMPLETE, Progress.COMPLETE, () -> true);
  }

  /** Encodes and counts the snapshots, and keeps the time. */
  static final class Sink implements Outputs, EventSource {
    long now = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
    long bytes;

    @Override
    public void snapshot(String key, String arm, Snapshot snapshot) {
      bytes += JsonOutput.encode(snapshot).length;
    }

    @Override
    public void weights(String key, Weights weights) {}

    @Override
    public void decision(Decision decision, byte[] headers) {}

    @Override
    public void alert(Alert alert) {}

    @Override
    public void reject(Reject reject) {
      throw new IllegalStateException(reject.message());
    }

    @Override
    public long timestamp() {
      return now;
    }

    @Override
    public Origin origin() {
      return new Origin("bench", 0, 0);
    }

    @Override
    public byte[] packedHeaders() {
      return new byte[0];
    }
  }
}
