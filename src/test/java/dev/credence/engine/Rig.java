package dev.credence.engine;

import static java.util.Objects.requireNonNull;

import dev.credence.config.Settings;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import dev.credence.model.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The engine's stages over tables in memory, with a clock, shuffles and crashes that a test
 * controls.
 */
final class Rig implements Outputs, Envelope {
  static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

  final Map<String, Snapshot> snapshots = new TreeMap<>();
  final Map<String, Weights> weights = new TreeMap<>();
  final List<String> published = new ArrayList<>();
  final List<Decision> decisions = new ArrayList<>();
  final List<Alert> alerts = new ArrayList<>();
  final List<Refusal> refusals = new ArrayList<>();

  /** For each partition: its keys, its queues and its trials. */
  final List<List<HeapTable>> tables;

  long now = START.plus(Duration.ofDays(10)).toEpochMilli();
  long heapBudget = Long.MAX_VALUE;
  boolean caughtUp = true;

  /** The timestamp of the records that are sent next. */
  long timestamp = -1;

  private final int partitions;
  private final List<Shard> shards = new ArrayList<>();
  private final List<Attributor> attributors = new ArrayList<>();
  Intake intake;

  Rig(String yaml) {
    this(yaml, 1);
  }

  Rig(String yaml, int partitions) {
    this.partitions = partitions;
    tables =
        Stream.generate(() -> List.of(new HeapTable(), new HeapTable(), new HeapTable()))
            .limit(partitions)
            .toList();
    restart(yaml);
  }

  /** Loses all that is not in the tables. */
  void restart(String yaml) {
    Rules rules = Settings.parse(yaml).rules();
    intake = new Intake(rules);
    shards.clear();
    attributors.clear();
    for (List<HeapTable> own : tables) {
      shards.add(new Shard(rules, own.get(0), own.get(1), heapBudget, this, now));
      attributors.add(
          new Attributor(
              rules, own.get(2), heapBudget < 1000 ? 0 : heapBudget, refusals::add, now));
    }
  }

  Rig send(Event... batch) {
    return send(List.of(batch));
  }

  /** As in the topology, a batch's direct parcels overtake those that are attributed. */
  Rig send(List<? extends Event> batch) {
    batch.forEach(event -> intake.add(event, this, now));
    Parcel.Sink toShards =
        (partition, parcel) ->
            shards.get(partition).accept(parcel, now, time -> caughtUp, () -> true);
    intake.drain(
        partitions,
        toShards,
        (partition, parcel) ->
            attributors.get(partition).accept(parcel, now, partitions, toShards));
    return this;
  }

  Rig advance(Duration time) {
    return advance(time, () -> true);
  }

  Rig advance(Duration time, BooleanSupplier budget) {
    now += time.toMillis();
    attributors.forEach(attributor -> attributor.expire(now, past -> caughtUp, budget));
    for (Shard shard : shards) {
      shard.answerWaiting(now, past -> caughtUp, budget);
      shard.publishDue(now, past -> caughtUp, budget);
    }
    return this;
  }

  Rig publish() {
    return advance(Duration.ofSeconds(1));
  }

  Snapshot latest(String recordKey) {
    return requireNonNull(snapshots.get(recordKey), recordKey);
  }

  /** Returns "successes/trials" by record key. */
  Map<String, String> counts() {
    return snapshots.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, s -> s.getValue().successes() + "/" + s.getValue().trials()));
  }

  long pendingTrials() {
    return attributors.stream().mapToLong(Attributor::pending).sum();
  }

  static List<Table.Row> rows(Table table) {
    return table.range(new byte[0], new byte[] {(byte) 0xFF}, Integer.MAX_VALUE);
  }

  static Instant minute(long minutes) {
    return START.plus(Duration.ofMinutes(minutes));
  }

  @Override
  public void snapshot(String key, @Nullable String arm, @Nullable Snapshot snapshot) {
    String recordKey = Snapshot.recordKey(key, arm);
    snapshots.compute(recordKey, (unused, old) -> snapshot);
    published.add(recordKey + (snapshot == null ? " gone" : " " + snapshot.trials()));
  }

  @Override
  public void weights(String key, @Nullable Weights latest) {
    weights.compute(key, (unused, old) -> latest);
  }

  @Override
  public void decision(Decision decision, byte[] baggage) {
    decisions.add(decision);
  }

  @Override
  public void alert(Alert alert) {
    alerts.add(alert);
  }

  @Override
  public void refusal(Refusal refusal) {
    refusals.add(refusal);
  }

  @Override
  public long timestamp() {
    return timestamp;
  }

  @Override
  public Origin origin() {
    return new Origin("test", 0, 0);
  }

  @Override
  public byte[] baggage() {
    return new byte[0];
  }
}
