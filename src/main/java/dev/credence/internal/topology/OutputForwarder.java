package dev.credence.internal.topology;

import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.output.Outputs;
import dev.credence.internal.reading.RequestHeaders;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Sends a shard's outputs down their streams, with timestamps of their own. */
final class OutputForwarder implements Outputs, ShuffleBatch.Sink {
  private final Activity activity;
  private final ProcessorContext<String, Object> context;
  private final Map<Topic, String> exits = new EnumMap<>(Topic.class);

  private final String toShards;
  private boolean decided;
  private boolean published;

  OutputForwarder(TopologyContext topology, ProcessorContext<String, Object> context) {
    this.activity = topology.activity();
    this.context = context;
    toShards = topology.name(UpdateProcessor.TO_SHARDS);
    Arrays.stream(Topic.values()).forEach(topic -> exits.put(topic, topology.exit(topic)));
  }

  @Override
  public void snapshot(String key, @Nullable String arm, @Nullable Snapshot snapshot) {
    forward(Topic.SNAPSHOTS, Snapshot.recordKey(key, arm), snapshot);
  }

  @Override
  public void weights(String key, @Nullable Weights weights) {
    forward(Topic.WEIGHTS, key, weights);
  }

  @Override
  public void decision(Decision decision, byte[] headers) {
    decided = true;
    forward(Topic.DECISIONS, recordOf(decision, headers, activity, context.currentSystemTimeMs()));
  }

  /** Counts a decision, and returns its record, with its request's packed headers. */
  static Record<String, Decision> recordOf(
      Decision decision, byte[] headers, Activity activity, long now) {
    activity.decisions.increment();
    return new Record<>(decision.key(), decision, now, RequestHeaders.unpack(headers));
  }

  @Override
  public void alert(Alert alert) {
    forward(Topic.ALERTS, Snapshot.recordKey(alert.key(), alert.arm()), alert);
  }

  @Override
  public void reject(Reject reject) {
    activity.rejects(reject.reason()).increment();
    forward(Topic.REJECTS, null, reject);
  }

  @Override
  public void send(int partition, byte[] batch) {
    published = true;
    context.forward(
        new Record<>(String.valueOf(partition), batch, context.currentSystemTimeMs()), toShards);
  }

  /** Returns true if there has been a decision since the last call. */
  boolean takeDecided() {
    boolean any = decided;
    decided = false;
    return any;
  }

  /** Returns true if there has been any output since the last call. */
  boolean takePublished() {
    boolean any = published;
    published = false;
    return any;
  }

  private void forward(Topic topic, @Nullable String key, @Nullable Object value) {
    forward(topic, new Record<>(key, value, context.currentSystemTimeMs()));
  }

  private void forward(Topic topic, Record<String, ?> record) {
    published = true;
    context.forward(record, exits.get(topic));
  }
}
