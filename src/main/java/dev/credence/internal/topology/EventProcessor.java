package dev.credence.internal.topology;

import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.reading.Digest;
import dev.credence.internal.reading.KafkaSource;
import dev.credence.message.ArmChange;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Request;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/**
 * The {@code read} stage in a user's topology, whose events are already parsed. It sums them until
 * the next commit.
 */
final class EventProcessor<K, E extends Event> implements Processor<K, E, Integer, byte[]> {
  /** This bounds the heap that a long commit interval takes. */
  private static final int MOST_HELD = 20_000;

  private final TopologyContext topology;
  private ProcessorContext<Integer, byte[]> context;
  private ShuffleWriter writer;
  private BeforeCommit beforeCommit;
  private Digest digest;

  EventProcessor(TopologyContext topology) {
    this.topology = topology;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    topology.checkHost(context);
    this.context = context;
    writer = new ShuffleWriter(topology, context);
    digest = new Digest(topology.settings().rules());
    beforeCommit = context.getStateStore(topology.name(BeforeCommit.NAME));
    beforeCommit.attach(context, this::send);
  }

  @Override
  public void process(Record<K, E> record) {
    if (record.value() == null) {
      return;
    }
    KafkaSource source = KafkaSource.of(record, context);
    try {
      digest.add(record.value(), source, context.currentSystemTimeMs());
    } catch (BadInput bad) {
      digest.reject(bad, source, JsonOutput.encode(record.value()));
    }
    // A request should not wait, nor overtake a pause that another task has seen.
    if (record.value() instanceof Request
        || record.value() instanceof ArmChange
        || digest.batch.size() >= MOST_HELD
        || !beforeCommit.request()) {
      send();
    }
  }

  private void send() {
    Digest full = digest;
    digest = new Digest(topology.settings().rules());
    writer.send(full, context.currentSystemTimeMs());
  }
}
