package dev.credence.internal.topology;

import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.Origin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** The Kafka record that an event came from. */
record KafkaSource(
    String topic, int partition, long offset, long timestamp, Headers headers, boolean isDecision)
    implements EventSource, RecordReader.Headers {
  static KafkaSource of(ConsumerRecord<?, ?> record) {
    return new KafkaSource(
        record.topic(),
        record.partition(),
        record.offset(),
        record.timestamp(),
        record.headers(),
        false);
  }

  /** Describes the record that is being processed. One that a punctuation made has no topic. */
  static KafkaSource of(Record<?, ?> record, ProcessorContext<?, ?> context) {
    return context
        .recordMetadata()
        .filter(place -> place.topic() != null)
        .map(
            place ->
                new KafkaSource(
                    place.topic(),
                    place.partition(),
                    place.offset(),
                    record.timestamp(),
                    record.headers(),
                    false))
        .orElseGet(
            () -> new KafkaSource("unknown", 0, 0, record.timestamp(), record.headers(), false));
  }

  KafkaSource asDecision() {
    return new KafkaSource(topic, partition, offset, timestamp, headers, true);
  }

  @Override
  public Origin origin() {
    return new Origin(topic, partition, offset);
  }

  @Override
  public byte[] packedHeaders() {
    return RequestHeaders.pack(headers);
  }

  @Override
  public byte @Nullable [] last(String name) {
    Header header = headers.lastHeader(name);
    return header == null ? null : header.value();
  }
}
