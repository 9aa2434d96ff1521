package dev.credence.internal.topology;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.input.Reading;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.pacing.Commits;
import dev.credence.internal.settings.Topic;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** The service's {@code read} stage: it decodes a poll's records, and sends on their events. */
final class ReadProcessor implements Processor<byte[], byte[], Integer, byte[]> {
  /**
   * Reading makes several passes, so it takes only as many records at once as stay in the CPU's
   * cache.
   */
  private static final int SLICE = 1024;

  /** Each reader keeps a buffer that is as large as its largest slice. */
  private static final int SLICE_BYTES = 256 * 1024;

  private final TopologyContext topology;
  private final String decisions;
  private final Map<String, RecordReader> readers = new HashMap<>();
  private ProcessorContext<Integer, byte[]> context;
  private ShuffleWriter writer;
  private Commits commits;
  private long answeredTo;

  ReadProcessor(TopologyContext topology) {
    this.topology = topology;
    decisions = topology.settings().topic(Topic.DECISIONS);
    topology
        .settings()
        .mappingsByTopic()
        .forEach(
            (topic, mappings) ->
                readers.put(
                    topic, new RecordReader(mappings, topology.settings().formatOf(topic))));
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    this.context = context;
    writer = new ShuffleWriter(topology, context);
    commits = topology.commits(context);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    long now = context.currentSystemTimeMs();
    Poll poll = Poll.of(record);
    if (poll == null) {
      KafkaSource source = KafkaSource.of(record, context);
      read(
          start(source.topic(), List.of(record), Record::value),
          record.key(),
          record.value(),
          source,
          now);
      noteUse(source.topic(), 1);
    } else {
      answeredTo = poll.answeredTo;
      read(poll.take(), now);
      if (poll.gap != null) {
        writer.reportLoss(poll.gap);
      }
    }
    writer.flush(now);
    if (poll != null && poll.fromBacklog) {
      topology.pacing().sawBacklog();
    }
    commits.wrote(true);
  }

  private void read(List<ConsumerRecord<byte[], byte[]>> records, long now) {
    for (int from = 0, to; from < records.size(); from = to) {
      to = endOfSlice(records, from);
      List<ConsumerRecord<byte[], byte[]>> slice = new ArrayList<>(records.subList(from, to));
      RecordReader reader = start(slice.get(0).topic(), slice, ConsumerRecord::value);
      for (ConsumerRecord<byte[], byte[]> record : slice) {
        read(reader, record.key(), record.value(), KafkaSource.of(record), now);
      }
      noteUse(slice.get(0).topic(), slice.size());
    }
  }

  private void noteUse(String topic, int records) {
    topology.activity().read(topic, records, requireNonNull(readers.get(topic))::hasUsed);
  }

  private static int endOfSlice(List<ConsumerRecord<byte[], byte[]>> records, int from) {
    int last = Math.min(records.size(), from + SLICE);
    int to = from;
    for (long bytes = 0; to < last && bytes < SLICE_BYTES; to++) {
      bytes += records.get(to).serializedValueSize();
    }
    return to;
  }

  private void read(
      RecordReader reader,
      byte @Nullable [] key,
      byte @Nullable [] value,
      KafkaSource source,
      long now) {
    Reading reading = reader.next(key, value, source);
    List<Event> events = reading.events();
    BadInput fault = reading.fault();
    try {
      for (int i = 0; i < events.size(); i++) {
        if (source.offset() >= answeredTo || !(events.get(i) instanceof Request)) {
          writer.add(
              events.get(i), source.topic().equals(decisions) ? source.asDecision() : source, now);
        }
      }
    } catch (BadInput bad) {
      fault = bad;
    }
    if (fault != null) {
      writer.reject(fault, source, value);
    } else if (events.isEmpty()) {
      topology.activity().skipped.increment();
    }
  }

  private <R> RecordReader start(
      String topic, List<R> records, Function<R, byte @Nullable []> valueOf) {
    RecordReader reader = requireNonNull(readers.get(topic));
    reader.start(records, valueOf);
    return reader;
  }
}
