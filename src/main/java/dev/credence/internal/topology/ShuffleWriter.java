package dev.credence.internal.topology;

import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.output.Rejects;
import dev.credence.internal.progress.Stage;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * The end of the {@code read} stage: it gathers events and rejects, and sends them to the shuffles.
 */
final class ShuffleWriter {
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

  /** Forwards everything. Nothing may stay on the heap, as Streams can commit after any record. */
  void flush(long now) {
    if (batch.hasRequests()) {
      topology.progress().expectRequests(now);
      topology.pacing().sawRequest();
    }
    topology.activity().events.add(events);
    topology.activity().replacedTimes.add(batch.replacedTimes());
    events = 0;

    int partitions = topology.settings().partitions();
    ShuffleBatch.Sink toShards = sink(InternalTopic.DELTAS, now);
    batch.drain(partitions, toShards, sink(InternalTopic.TRIAL_EVENTS, now));
    rejects.flush(toShards, now);
  }

  private ShuffleBatch.Sink sink(InternalTopic topic, long now) {
    return (partition, bytes) ->
        context.forward(new Record<>(partition, bytes, now), topology.exit(topic));
  }
}
