package dev.credence.internal.notify;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/**
 * The alerts that this instance has yet to deliver. The alerts topic holds them, and a consumer
 * group of its own keeps the place and shares them among the instances. Not thread-safe.
 */
final class AlertQueue implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A partition is not fetched while this many of its records are waiting on the heap. */
  private static final int ENOUGH = 100;

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Deque<ConsumerRecord<byte[], byte[]>>> waiting =
      new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new HashMap<>();

  /**
   * This must come before the topology starts, as a new group leaves out the alerts that are there
   * already.
   */
  AlertQueue(Configuration settings, Admin admin, String instanceId) {
    startNewGroupAtTheEnd(settings, admin);
    consumer =
        new Clients(settings)
            .consumer(
                Map.of(
                    ConsumerConfig.GROUP_ID_CONFIG,
                    settings.webhookGroup(),
                    // With the same member id, a restart need not wait for its predecessor's
                    // session to end.
                    ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
                    instanceId,
                    ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                    false,
                    ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                    15_000,
                    ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                    1000,
                    ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                    60_000,
                    ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                    Integer.MAX_VALUE,
                    ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                    500));
    consumer.subscribe(List.of(settings.topic(Topic.ALERTS)), new Handover());
  }

  private static void startNewGroupAtTheEnd(Configuration settings, Admin admin) {
    Offsets offsets = new Offsets(admin, settings.webhookGroup());
    // The ends are read first. If another instance has published before them, it had committed by
    // then.
    Map<TopicPartition, OffsetAndMetadata> ends = new HashMap<>();
    offsets
        .ends(
            offsets.partitions(List.of(settings.topic(Topic.ALERTS))),
            IsolationLevel.READ_COMMITTED)
        .forEach((partition, end) -> ends.put(partition, new OffsetAndMetadata(end)));
    if (Collections.disjoint(offsets.committed().keySet(), ends.keySet())) {
      // Kafka refuses this once another instance has joined the group, and that one has done it.
      Futures.unless(
          UnknownMemberIdException.class,
          admin.alterConsumerGroupOffsets(settings.webhookGroup(), ends).all(),
          "cannot start the group " + settings.webhookGroup());
    }
  }

  /**
   * Returns the oldest record, and waits this long if there is none. Call it often even while
   * nothing can be delivered, to stay in the group. It throws until the last delivery has been
   * committed, so that a crash repeats at most one.
   */
  Optional<ConsumerRecord<byte[], byte[]>> peek(Duration wait) {
    ConsumerRecords<byte[], byte[]> polled =
        consumer.poll(waiting.isEmpty() ? wait : Duration.ZERO);
    for (TopicPartition partition : polled.partitions()) {
      waiting.computeIfAbsent(partition, _ -> new ArrayDeque<>()).addAll(polled.records(partition));
    }
    consumer.resume(consumer.assignment());
    consumer.pause(
        waiting.entrySet().stream()
            .filter(own -> own.getValue().size() >= ENOUGH)
            .map(Map.Entry::getKey)
            .toList());
    commit();
    return waiting.values().stream()
        .map(Deque::element)
        .min(Comparator.comparingLong(ConsumerRecord::timestamp));
  }

  /** Takes out the record that was peeked at, for good. */
  void remove(ConsumerRecord<byte[], byte[]> record) {
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    requireNonNull(waiting.get(partition)).remove();
    waiting.values().removeIf(Deque::isEmpty);
    uncommitted.put(partition, new OffsetAndMetadata(record.offset() + 1));
    commit();
  }

  private void commit() {
    if (!uncommitted.isEmpty()) {
      consumer.commitSync(uncommitted, PATIENCE);
      uncommitted.clear();
    }
  }

  private final class Handover implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      try {
        commit();
      } finally {
        onPartitionsLost(partitions);
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      waiting.keySet().removeAll(partitions);
      uncommitted.keySet().removeAll(partitions);
    }
  }

  @Override
  public void close() {
    consumer.close(
        CloseOptions.timeout(PATIENCE)
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }
}
