package dev.credence.internal.topology;

import dev.credence.internal.cluster.Gap;
import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.progress.RequestClock;
import dev.credence.internal.progress.Stage;
import dev.credence.internal.reading.Digest;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** The end of the {@code read} stage: it sends events and rejects to the shuffles. */
final class ShuffleWriter {
  /** The header of shuffle records that says when their requests were read. */
  static final String READ_AT_HEADER = "read-at";

  private final TopologyContext topology;
  private final ProcessorContext<Integer, byte[]> context;

  private final EarlyRejects rejects;

  /** A user's application takes its decisions from one stream, so it gets none early. */
  private final @Nullable EarlyDecisions decisions;

  ShuffleWriter(TopologyContext topology, ProcessorContext<Integer, byte[]> context) {
    this.topology = topology;
    this.context = context;
    rejects = new EarlyRejects(Stage.READ, topology, context);
    decisions =
        topology.hosted() || topology.settings().requestsWait()
            ? null
            : new EarlyDecisions(topology, context, rejects::add);
  }

  void reportLoss(Gap gap, long now) {
    topology.activity().lost.add(gap.size());
    rejects.add(
        new Reject(
            Reason.LOST_INPUT.code(),
            gap.describe(),
            gap.partition().topic(),
            gap.partition().partition(),
            gap.from(),
            null));
    rejects.flush(sink(InternalTopic.DELTAS, now, null), now);
  }

  /** Forwards all of a digest, which cannot be used again. */
  void send(Digest digest, long now) {
    EventBatch batch = digest.batch;
    if (!batch.requests().isEmpty()) {
      topology.pacing().sawRequest();
      if (decisions != null) {
        decisions.answer(batch.requests(), now);
      }
    }
    Headers headers = batch.requests().isEmpty() ? null : startWaitOfRequests();
    topology.activity().events.add(digest.events());
    topology.activity().skipped.add(digest.skipped());
    topology.activity().replacedTimes.add(batch.replacedTimes());

    int partitions = topology.settings().partitions();
    ShuffleBatch.Sink toShards = sink(InternalTopic.DELTAS, now, headers);
    batch.drain(partitions, toShards, sink(InternalTopic.TRIAL_EVENTS, now, null));
    digest.rejects.forEach(rejects::add);
    rejects.flush(toShards, now);
  }

  /** For requests that go on to their shards, returns the headers that say what they wait for. */
  private Headers startWaitOfRequests() {
    long readAt = RequestClock.now();
    if (!topology.pacing().isDeepInABacklog()) {
      topology.progress().expectRequests(readAt);
    }
    return new RecordHeaders().add(READ_AT_HEADER, RequestClock.stamp(readAt));
  }

  private ShuffleBatch.Sink sink(InternalTopic topic, long now, @Nullable Headers headers) {
    return (partition, bytes) ->
        context.forward(new Record<>(partition, bytes, now, headers), topology.exit(topic));
  }
}
