package dev.credence.internal.reading;

import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.Origin;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** The Kafka record that an event came from, which is the one that a cursor is at. */
public record KafkaSource(String topic, int partition, RecordCursor cursor, boolean isDecision)
    implements EventSource, RecordReader.Headers {
  /** Returns the source of an event in a user's topology. */
  public static KafkaSource of(Record<?, ?> record, ProcessorContext<?, ?> context) {
    ConsumerRecord<?, ?> placed = placed(record, context);
    return new KafkaSource(
        placed.topic(), placed.partition(), new RecordCursor.Single(placed), false);
  }

  /**
   * Returns the record that is being processed, with its place. One that a punctuation made has no
   * topic.
   */
  public static <K, V> ConsumerRecord<K, V> placed(
      Record<K, V> record, ProcessorContext<?, ?> context) {
    RecordMetadata place =
        context.recordMetadata().filter(known -> known.topic() != null).orElse(null);
    return new ConsumerRecord<>(
        place == null ? "unknown" : place.topic(),
        place == null ? 0 : place.partition(),
        place == null ? 0 : place.offset(),
        record.timestamp(),
        TimestampType.CREATE_TIME,
        0,
        0,
        record.key(),
        record.value(),
        record.headers(),
        Optional.empty());
  }

  @Override
  public long timestamp() {
    return cursor.timestamp;
  }

  @Override
  public Origin origin() {
    return new Origin(topic, partition, cursor.offset);
  }

  @Override
  public byte[] packedHeaders() {
    return RequestHeaders.pack(cursor.headers());
  }

  @Override
  public byte @Nullable [] last(String name) {
    Header header = cursor.headers().lastHeader(name);
    return header == null ? null : header.value();
  }
}
