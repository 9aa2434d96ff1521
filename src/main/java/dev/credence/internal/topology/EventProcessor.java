package dev.credence.internal.topology;

import dev.credence.internal.output.JsonOutput;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The {@code read} stage in a user's topology, whose events are already parsed. */
final class EventProcessor<K, E extends Event> implements Processor<K, E, Integer, byte[]> {
  private final TopologyContext topology;
  private ProcessorContext<Integer, byte[]> context;
  private ShuffleWriter writer;

  EventProcessor(TopologyContext topology) {
    this.topology = topology;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    topology.checkHost(context);
    this.context = context;
    writer = new ShuffleWriter(topology, context);
  }

  @Override
  public void process(Record<K, E> record) {
    if (record.value() == null) {
      return;
    }
    long now = context.currentSystemTimeMs();
    KafkaSource source = KafkaSource.of(record, context);
    try {
      writer.add(record.value(), source, now);
    } catch (BadInput bad) {
      writer.reject(bad, source, JsonOutput.encode(record.value()));
    }
    writer.flush(now);
  }
}
