package dev.credence.internal.topology;

import dev.credence.internal.cluster.Gap;
import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.output.Rejects;
import dev.credence.internal.progress.RequestClock;
import dev.credence.internal.progress.Stage;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * The end of the {@code read} stage: it gathers events and rejects, and sends them to the shuffles.
 */
final class ShuffleWriter {
  /** The header of shuffle records that says when their requests were read. */
  static final String READ_AT_HEADER = "read-at";

  private final TopologyContext topology;
  private final ProcessorContext<Integer, byte[]> context;
  private final EventBatch batch;
  private final EarlyRejects rejects;
  private long events;

  ShuffleWriter(TopologyContext topology, ProcessorContext<Integer, byte[]> context) {
    this.topology = topology;
    this.context = context;
    rejects = new EarlyRejects(Stage.READ, topology, context);
    batch = new EventBatch(topology.settings().rules());
  }

  /** Throws {@link BadInput} for a request whose headers are too large. */
  void add(Event event, EventSource source, long now) {
    batch.add(event, source, now);
    events++;
  }

  void reject(BadInput bad, EventSource source, byte @Nullable [] value) {
    rejects.add(Rejects.of(bad, source.origin(), value));
  }

  void reportLoss(Gap gap) {
    topology.activity().lost.add(gap.size());
    rejects.add(
        new Reject(
            Reason.LOST_INPUT.code(),
            gap.describe(),
            gap.partition().topic(),
            gap.partition().partition(),
            gap.from(),
            null));
  }

  /** Forwards everything. Nothing may stay on the heap, as Streams can commit after any record. */
  void flush(long now) {
    Headers headers = new RecordHeaders();
    if (batch.hasRequests()) {
      long readAt = RequestClock.now();
      headers.add(READ_AT_HEADER, RequestClock.stamp(readAt));
      topology.progress().expectRequests(readAt);
      topology.pacing().sawRequest();
    }
    topology.activity().events.add(events);
    topology.activity().replacedTimes.add(batch.replacedTimes());
    events = 0;

    int partitions = topology.settings().partitions();
    ShuffleBatch.Sink toShards = sink(InternalTopic.DELTAS, now, headers);
    batch.drain(partitions, toShards, sink(InternalTopic.TRIAL_EVENTS, now, null));
    rejects.flush(toShards, now);
  }

  private ShuffleBatch.Sink sink(InternalTopic topic, long now, @Nullable Headers headers) {
    return (partition, bytes) ->
        context.forward(new Record<>(partition, bytes, now, headers), topology.exit(topic));
  }
}
