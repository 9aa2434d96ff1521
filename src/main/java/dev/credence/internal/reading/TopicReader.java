package dev.credence.internal.reading;

import dev.credence.internal.input.Reading;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.Rejects;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads one input topic's records into digests. Not thread-safe. */
public final class TopicReader {
  private final RecordReader reader;
  private final boolean holdsDecisions;

  private TopicReader(RecordReader reader, boolean holdsDecisions) {
    this.reader = reader;
    this.holdsDecisions = holdsDecisions;
  }

  /** Returns a reader for each of the settings' inputs, by topic. */
  public static Map<String, TopicReader> forInputs(Configuration settings) {
    Map<String, TopicReader> readers = new HashMap<>();
    settings
        .mappingsByTopic()
        .forEach((topic, mappings) ->
            readers.put(
                topic,
                new TopicReader(
                    new RecordReader(mappings, settings.formatOf(topic)),
                    topic.equals(settings.topic(Topic.DECISIONS)))));
    return readers;
  }

  /** Returns a cursor before the first record that a polled one stands for. */
  public KafkaSource sourceOf(ConsumerRecord<byte[], byte[]> polled) {
    return new KafkaSource(
        polled.topic(), polled.partition(), RecordCursor.of(polled), holdsDecisions);
  }

  /** The requests before the given offset were answered before a reset, and are left out. */
  public void read(KafkaSource source, long answeredTo, Digest digest, long now) {
    RecordCursor record = source.cursor();
    Reading reading =
        reader.read(record.key(), record.valueArray, record.valueStart, record.valueEnd, source);
    List<Event> events = reading.events();
    BadInput fault = reading.fault();
    try {
      for (int i = 0; i < events.size(); i++) {
        if (record.offset() >= answeredTo || !(events.get(i) instanceof Request)) {
          digest.add(events.get(i), source, now);
        }
      }
    } catch (BadInput bad) {
      fault = bad;
    }
    if (fault != null) {
      digest.reject(fault, source, record.copyOfValue(Rejects.VALUE_BYTES));
    } else if (events.isEmpty()) {
      digest.skip();
    }
  }

  /** Returns true if the topic's input at this place in the settings has made an event. */
  public boolean hasUsed(int input) {
    return reader.hasUsed(input);
  }
}
