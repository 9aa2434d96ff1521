package dev.credence.streams;

import dev.credence.format.JsonOutput;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The {@code read} stage in a user's topology: from typed events to parcels. */
final class EventProcessor<K, E extends Event> implements Processor<K, E, Integer, byte[]> {
  private final Wiring wiring;
  private ProcessorContext<Integer, byte[]> context;
  private Reading reading;

  EventProcessor(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    if (!StreamsConfig.EXACTLY_ONCE_V2.equals(
        context.appConfigs().get(StreamsConfig.PROCESSING_GUARANTEE_CONFIG))) {
      throw new IllegalStateException(
          "Credence needs processing.guarantee=exactly_once_v2, or a crash would count events twice");
    }
    this.context = context;
    reading = new Reading(wiring, context);
  }

  @Override
  public void process(Record<K, E> record) {
    if (record.value() == null) {
      return;
    }
    long now = context.currentSystemTimeMs();
    ConsumerRecord<byte[], byte[]> consumed = reading.asConsumed(record, null, null);
    try {
      reading.add(record.value(), consumed, now);
    } catch (BadInput bad) {
      reading.reject(bad, consumed, JsonOutput.encode(record.value()));
    }
    reading.flush(now);
  }
}
