package dev.credence.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.credence.internal.attribution.Attributor;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.output.Origin;
import dev.credence.internal.output.Outputs;
import dev.credence.internal.pooling.Pools;
import dev.credence.internal.publish.NameFilter;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.storage.HeapTable;
import dev.credence.internal.storage.Table;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Ranking;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stages over tables in memory, with a clock, shuffles and crashes that a test controls. */
public final class Rig implements Outputs, EventSource {
  public static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

  public final Map<String, Snapshot> snapshots = new TreeMap<>();
  public final Map<String, Weights> weights = new TreeMap<>();
  public final List<String> published = new ArrayList<>();
  public final List<Decision> decisions = new ArrayList<>();
  public final List<Alert> alerts = new ArrayList<>();
  public final List<Reject> rejects = new ArrayList<>();

  /** For each partition: its keys, its queues and its trials. */
  public final List<List<HeapTable>> tables;

  public long now = START.plus(Duration.ofDays(10)).toEpochMilli();
  public long heapBudget = Long.MAX_VALUE;
  public boolean caughtUp = true;

  /**
   * For how many milliseconds after a time the input up to it is not known to have been read, for
   * alerts.
   */
  public long alertsWait;

  byte[] lastHeaders = {};

  /** The timestamp of the records that are sent next. */
  public long timestamp = -1;

  /** Whether the records that are sent next are Credence's own decisions. */
  public boolean fromDecisions;

  private final int partitions;
  private final List<Shard> shards = new ArrayList<>();
  private final List<Attributor> attributors = new ArrayList<>();

  /** What shards have sent each other. As in Kafka, it outlasts a crash. */
  private final Queue<Map.Entry<Integer, byte[]>> betweenShards = new ArrayDeque<>();

  private Rules rules;
  private EventBatch eventBatch;

  public Rig(String yaml) {
    this(yaml, 1);
  }

  public Rig(String yaml, int partitions) {
    this.partitions = partitions;
    tables =
        Stream.generate(() -> List.of(new HeapTable(), new HeapTable(), new HeapTable()))
            .limit(partitions)
            .toList();
    restart(yaml);
  }

  /** Loses all that is not in the tables. */
  public void restart(String yaml) {
    rules = Configuration.parse(yaml).rules();
    eventBatch = new EventBatch(rules);
    shards.clear();
    attributors.clear();
    for (List<HeapTable> own : tables) {
      shards.add(
          new Shard(
              rules,
              new Shard.Place(
                  shards.size(),
                  partitions,
                  (partition, batch) -> betweenShards.add(Map.entry(partition, batch))),
              own.get(0),
              own.get(1),
              heapBudget,
              this,
              now));
      attributors.add(
          new Attributor(rules, own.get(2), heapBudget < 1000 ? 0 : heapBudget, rejects::add, now));
    }
  }

  public Rig send(Event... batch) {
    return send(List.of(batch));
  }

  /** As in the topology, a batch's direct deltas overtake those that are attributed. */
  public Rig send(List<? extends Event> batch) {
    batch.forEach(event -> eventBatch.add(event, this, now));
    eventBatch.drain(partitions, this::toShard, this::toAttributor);
    return this;
  }

  void toShard(int partition, byte[] batch) {
    shards.get(partition).accept(batch, now, now, time -> caughtUp, () -> true);
  }

  void toAttributor(int partition, byte[] batch) {
    attributors.get(partition).accept(partition, batch, now, partitions, this::toShard);
  }

  /** Returns the value that a reject of this event has. */
  public static String json(Event event) {
    return new String(JsonOutput.encode(event), UTF_8);
  }

  public Rig advance(Duration time) {
    return advance(time, () -> true);
  }

  public Rig advance(Duration time, BooleanSupplier budget) {
    now += time.toMillis();
    attributors.forEach(attributor -> attributor.expire(now, past -> caughtUp, budget));
    for (Shard shard : shards) {
      shard.answerWaiting(now, past -> caughtUp, budget);
      shard.publishDue(now, past -> caughtUp, past -> caughtUp && past + alertsWait <= now, budget);
    }
    while (!betweenShards.isEmpty()) {
      Map.Entry<Integer, byte[]> next = betweenShards.remove();
      toShard(next.getKey(), next.getValue());
    }
    return this;
  }

  /** Lets enough time pass for lessons to become pools, and for the keys to follow. */
  public Rig learn() {
    for (int second = 0; second < 15; second++) {
      publish();
    }
    return this;
  }

  /** Returns what a query gives for a key. */
  public KeyPosteriors query(String key) {
    return new PublishedKeys(rules)
        .posteriors(tables.get(ShuffleBatch.partitionOf(key, partitions)).get(0), key)
        .orElseThrow();
  }

  /** Returns each shard's copy of the pool of a key's model. */
  public List<Pool> pools(String key) {
    return tables.stream().map(own -> new Pools(own.get(0)).of(rules.modelFor(key))).toList();
  }

  public List<Snapshot> ranking(String prefix, Ranking order, int limit) {
    return IntStream.range(0, partitions)
        .boxed()
        .flatMap(partition ->
            new PublishedKeys(rules)
                    .ranking(
                        tables.get(partition).get(0),
                        shards.get(partition).ranking(),
                        NameFilter.startingWith(prefix),
                        order,
                        limit)
                    .stream())
        .sorted(order.comparator())
        .limit(limit)
        .toList();
  }

  public Rig publish() {
    return advance(Duration.ofSeconds(1));
  }

  public Snapshot latest(String recordKey) {
    return requireNonNull(snapshots.get(recordKey), recordKey);
  }

  /** Returns "successes/trials" by record key. */
  public Map<String, String> counts() {
    return snapshots.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, s -> s.getValue().successes() + "/" + s.getValue().trials()));
  }

  /** Returns the published history of a key. */
  public List<HistoryStep> history(HistoryQuery query) {
    return new PublishedKeys(rules)
        .history(tables.get(ShuffleBatch.partitionOf(query.key(), partitions)).get(0), query, false)
        .orElse(List.of());
  }

  public long pendingTrials() {
    return attributors.stream().mapToLong(Attributor::pending).sum();
  }

  public static List<Table.Row> rows(Table table) {
    return table.range(new byte[0], new byte[] {(byte) 0xFF}, Integer.MAX_VALUE);
  }

  public static Instant minute(long minutes) {
    return START.plus(Duration.ofMinutes(minutes));
  }

  @Override
  public void snapshot(String key, @Nullable String arm, @Nullable Snapshot snapshot) {
    String recordKey = Snapshot.recordKey(key, arm);
    snapshots.compute(recordKey, (_, old) -> snapshot);
    published.add(recordKey + (snapshot == null ? " gone" : " " + snapshot.trials()));
  }

  @Override
  public void weights(String key, @Nullable Weights latest) {
    weights.compute(key, (_, old) -> latest);
  }

  @Override
  public void decision(Decision decision, byte[] headers) {
    decisions.add(decision);
    lastHeaders = headers;
  }

  @Override
  public void alert(Alert alert) {
    alerts.add(alert);
  }

  @Override
  public void reject(Reject reject) {
    rejects.add(reject);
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
  public byte[] packedHeaders() {
    return new byte[0];
  }

  @Override
  public boolean isDecision() {
    return fromDecisions;
  }
}
