package dev.credence.internal.group;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.reading.RecordCursor;
import dev.credence.internal.schema.Registered;
import dev.credence.internal.schema.TopicFormat;
import dev.credence.internal.settings.Configuration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Holds a partition back at a record whose schema has not come from the registry. Waiting inside
 * the topology would stop every other partition too, and outlast the transaction.
 */
final class SchemaGate {
  /**
   * A registry that is up nearly always answers within this, and then nothing need be fetched
   * twice.
   */
  private static final long PATIENCE_MILLIS = 200;

  private final Map<String, TopicFormat> formats = new HashMap<>();
  private final Map<TopicPartition, Future<?>> awaited = new HashMap<>();

  SchemaGate(Configuration settings) {
    if (settings.registry() != null) {
      settings
          .mappingsByTopic()
          .keySet()
          .forEach(topic -> formats.put(topic, settings.formatOf(topic)));
    }
  }

  /** Returns the partitions that are not worth fetching yet. */
  Set<TopicPartition> held() {
    awaited.values().removeIf(Future::isDone);
    return new HashSet<>(awaited.keySet());
  }

  /**
   * Returns a poll without the records that must wait, and gives the offset at which each such
   * partition goes on.
   */
  ConsumerRecords<byte[], byte[]> pass(
      ConsumerRecords<byte[], byte[]> polled, ObjLongConsumer<TopicPartition> seek) {
    if (formats.isEmpty()) {
      return polled;
    }
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> passed = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>(polled.nextOffsets());
    for (TopicPartition partition : polled.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
      TopicFormat format = formats.get(partition.topic());
      OptionalLong waiting =
          format == null
              ? OptionalLong.empty()
              : firstWaiting(partition, format, records, deadline);
      passed.put(
          partition,
          waiting.isEmpty() ? records : RecordCursor.before(waiting.getAsLong(), records));
      waiting.ifPresent(offset -> {
        seek.accept(partition, offset);
        nextOffsets.put(partition, new OffsetAndMetadata(offset));
      });
    }
    return new ConsumerRecords<>(passed, nextOffsets);
  }

  /** Returns the offset of the first record whose schema has not come by the deadline. */
  private OptionalLong firstWaiting(
      TopicPartition partition,
      TopicFormat format,
      List<ConsumerRecord<byte[], byte[]>> records,
      long deadline) {
    Set<Integer> seen = new HashSet<>();
    for (ConsumerRecord<byte[], byte[]> polled : records) {
      for (RecordCursor record = RecordCursor.of(polled); record.next(); ) {
        byte[] header = record.copyOfValue(Registered.HEADER_BYTES);
        if (header != null && format.isFramed(header) && seen.add(Registered.idOf(header))) {
          CompletableFuture<Registered> schema =
              requireNonNull(format.registry()).get(Registered.idOf(header));
          if (!comesBy(schema, deadline)) {
            awaited.put(partition, schema);
            return OptionalLong.of(record.offset());
          }
        }
      }
    }
    return OptionalLong.empty();
  }

  private static boolean comesBy(CompletableFuture<Registered> schema, long deadline) {
    return schema.isDone()
        || schema
                .copy()
                .completeOnTimeout(null, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join()
            != null;
  }
}
