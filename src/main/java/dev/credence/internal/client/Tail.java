package dev.credence.internal.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records of a topic, with no consumer group. Not thread-safe. */
public final class Tail implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** A killed instance's transaction is aborted well within this time. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<TopicPartition> partitions;

  /** Starts at the topic's beginning. Throws {@link ClusterProblem} if there is no such topic. */
  public Tail(Clients clients, String topic) {
    consumer = clients.consumer();
    try {
      partitions =
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      if (partitions.isEmpty()) {
        throw new ClusterProblem(
            "the topic " + topic + " does not exist; start Credence first, with the same --config");
      }
      consumer.assign(partitions);
    } catch (RuntimeException e) {
      consumer.close();
      throw e;
    }
  }

  /** Moves to at most this many offsets before the end of each partition. */
  public void seekToLast(int offsets) {
    consumer
        .endOffsets(partitions)
        .forEach((partition, end) -> consumer.seek(partition, Math.max(0, end - offsets)));
  }

  /** Returns the topic's newest records by their timestamps, with the newest last. */
  public List<ConsumerRecord<byte[], byte[]>> last(int count) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    // Transaction markers take up offsets too.
    seekToLast(2 * count + 100);
    readAll(records::add);
    records.sort(
        Comparator.<ConsumerRecord<?, ?>>comparingLong(ConsumerRecord::timestamp)
            .thenComparingLong(ConsumerRecord::offset));
    return records.subList(Math.max(0, records.size() - count), records.size());
  }

  /** Passes on the next records, and waits this long if there are none. */
  public void poll(Duration patience, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    consumer.poll(patience).forEach(action);
  }

  /** Passes on every record up to the topic's present end. */
  public void readAll(Consumer<ConsumerRecord<byte[], byte[]>> action) {
    readTo(consumer.endOffsets(partitions), action);
  }

  /**
   * Passes on the records of only these partitions up to their ends, and waits for any transaction
   * that is open before them.
   */
  public void readOnly(
      Map<TopicPartition, Long> ends, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    consumer.assign(ends.keySet());
    readTo(ends, action);
  }

  private void readTo(
      Map<TopicPartition, Long> ends, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
      long movedAt = System.nanoTime();
      for (long position = consumer.position(end.getKey()); position < end.getValue(); ) {
        poll(POLL, action);
        if (consumer.position(end.getKey()) > position) {
          position = consumer.position(end.getKey());
          movedAt = System.nanoTime();
        } else if (System.nanoTime() - movedAt > PATIENCE.toNanos()) {
          throw new ClusterProblem(
              "cannot read %s past offset %d. If Kafka is up, a transaction is open there: abort it with kafka-transactions.sh"
                  .formatted(end.getKey(), position));
        }
      }
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
