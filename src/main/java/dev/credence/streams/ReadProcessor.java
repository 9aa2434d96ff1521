package dev.credence.streams;

import static java.util.Objects.requireNonNull;

import dev.credence.format.RecordReader;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The service's {@code read} stage: from a batch of JSON records to parcels. */
final class ReadProcessor implements Processor<byte[], byte[], Integer, byte[]> {
  private final Wiring wiring;
  private final Map<String, RecordReader> readers = new HashMap<>();
  private ProcessorContext<Integer, byte[]> context;
  private Reading reading;
  private Pace pace;

  ReadProcessor(Wiring wiring) {
    this.wiring = wiring;
    wiring
        .settings()
        .mappingsByTopic()
        .forEach((topic, mappings) -> readers.put(topic, new RecordReader(mappings)));
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    this.context = context;
    reading = new Reading(wiring, context);
    pace = new Pace(wiring, context);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    long now = context.currentSystemTimeMs();
    BatchInterceptor.Batch batch = BatchInterceptor.Batch.of(record);
    if (batch != null && batch.fromBacklog()) {
      wiring.activity().sawBacklog(now);
    }
    List<ConsumerRecord<byte[], byte[]>> records =
        batch != null
            ? batch.records()
            : List.of(reading.asConsumed(record, record.key(), record.value()));
    if (!records.isEmpty()) {
      read(records, now);
      reading.flush(now);
    }
    pace.wrote(now);
  }

  private void read(List<ConsumerRecord<byte[], byte[]>> records, long now) {
    RecordReader reader = requireNonNull(readers.get(records.get(0).topic()));
    reader.start(records, ConsumerRecord::value);
    long skipped = 0;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        List<Event> events = reader.next(record.key(), record.value());
        skipped += events.isEmpty() ? 1 : 0;
        for (int i = 0; i < events.size(); i++) {
          reading.add(events.get(i), record, now);
        }
      } catch (BadInput bad) {
        reading.reject(bad, record, record.value());
      }
    }
    wiring.activity().skipped.add(skipped);
  }
}
