package dev.credence.internal.group;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.schema.Registered;
import dev.credence.internal.schema.TopicFormat;
import dev.credence.internal.settings.Configuration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
      int ready = countReady(partition, records, deadline);
      passed.put(partition, records.subList(0, ready));
      if (ready < records.size()) {
        seek.accept(partition, records.get(ready).offset());
        nextOffsets.put(partition, new OffsetAndMetadata(records.get(ready).offset()));
      }
    }
    return new ConsumerRecords<>(passed, nextOffsets);
  }

  private int countReady(
      TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records, long deadline) {
    TopicFormat format = formats.get(partition.topic());
    if (format == null) {
      return records.size();
    }
    Set<Integer> seen = new HashSet<>();
    for (int i = 0; i < records.size(); i++) {
      byte[] value = records.get(i).value();
      if (format.isFramed(value) && seen.add(Registered.idOf(value))) {
        CompletableFuture<Registered> schema =
            requireNonNull(format.registry()).get(Registered.idOf(value));
        if (!schema.isDone()
            && schema
                    .copy()
                    .completeOnTimeout(null, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .join()
                == null) {
          awaited.put(partition, schema);
          return i;
        }
      }
    }
    return records.size();
  }
}
