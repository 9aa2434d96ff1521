package dev.credence.streams;

import static java.util.Objects.requireNonNull;

import dev.credence.engine.Intake;
import dev.credence.engine.Repeat;
import dev.credence.format.RecordReader;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** The service's {@code read} stage: from a batch of JSON records to parcels. */
final class ReadProcessor implements Processor<byte[], byte[], Integer, byte[]> {
  /** Reading takes several passes, so it takes as many records as stay in the CPU's cache. */
  private static final int SLICE = 1024;

  /** What reads one topic. */
  private record Source(RecordReader reader, RepeatedValues repeated) {}

  private final Wiring wiring;
  private final Map<String, Source> sources = new HashMap<>();
  private ProcessorContext<Integer, byte[]> context;
  private Reading reading;
  private Pace pace;

  ReadProcessor(Wiring wiring) {
    this.wiring = wiring;
    wiring
        .settings()
        .mappingsByTopic()
        .forEach(
            (topic, mappings) ->
                sources.put(topic, new Source(new RecordReader(mappings), new RepeatedValues())));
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
    List<ConsumerRecord<byte[], byte[]>> records =
        batch != null
            ? batch.records
            : List.of(reading.asConsumed(record, record.key(), record.value()));
    if (!records.isEmpty()) {
      for (int from = 0; from < records.size(); from += SLICE) {
        read(new ArrayList<>(records.subList(from, Math.min(records.size(), from + SLICE))), now);
      }
      reading.flush(now);
    }
    long done = System.currentTimeMillis();
    if (batch != null) {
      batch.release();
      if (batch.fromBacklog) {
        wiring.pressure().sawBacklog(done);
      }
    }
    pace.wrote(done);
  }

  private void read(List<ConsumerRecord<byte[], byte[]>> records, long now) {
    Source source = requireNonNull(sources.get(records.get(0).topic()));
    @Nullable Repeat[] repeats = new Repeat[records.size()];
    source.reader.start(source.repeated.sift(records, repeats), ConsumerRecord::value);
    for (int i = 0; i < repeats.length; i++) {
      Repeat repeat = repeats[i];
      if (repeat != null) {
        reading.addAgain(repeat, records.get(i).timestamp(), now);
      } else {
        parse(records.get(i), source, now);
      }
    }
  }

  private void parse(ConsumerRecord<byte[], byte[]> record, Source source, long now) {
    try {
      List<Event> events = source.reader.next(record.key(), record.value());
      for (int i = 0; i < events.size(); i++) {
        reading.add(events.get(i), record, now);
      }
      if (events.isEmpty()) {
        wiring.activity().skipped.increment();
      } else if (events.size() == 1
          && !source.reader.usedRecordKey()
          && source.repeated.admits(record.value())) {
        source.repeated.remember(record.value(), Intake.repeatOf(events.get(0)));
      }
    } catch (BadInput bad) {
      reading.reject(bad, record, record.value());
    }
  }
}
