package dev.credence.internal.group;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.cluster.Position;
import dev.credence.internal.cluster.PositionLog;
import dev.credence.internal.pacing.NextCommit;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The producer that a Streams thread writes with. It adds the positions to each transaction that
 * commits offsets.
 */
final class PositionProducer extends KafkaProducer<byte[], byte[]> {
  private final PositionLog log;
  private final LiveTopics topics;
  private final Map<TopicPartition, Uuid> own;
  private final AtomicInteger unfinished;
  private final Map<TopicPartition, Position> sent = new HashMap<>();
  private final Map<TopicPartition, Position> committed = new HashMap<>();

  private final int deletionsAtStart;
  private boolean retired;

  /** The counter holds how many transactions have begun and not committed. */
  PositionProducer(
      Map<String, Object> config,
      PositionLog log,
      LiveTopics topics,
      Map<TopicPartition, Uuid> own,
      AtomicInteger unfinished) {
    super(config, new ByteArraySerializer(), new ByteArraySerializer());
    this.log = log;
    this.topics = topics;
    this.own = own;
    this.unfinished = unfinished;
    deletionsAtStart = topics.deletions.count();
  }

  @Override
  public void beginTransaction() {
    unfinished.incrementAndGet();
    sent.clear();
    super.beginTransaction();
  }

  @Override
  public void sendOffsetsToTransaction(
      Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
    Map<TopicPartition, OffsetAndMetadata> current = new HashMap<>();
    offsets.forEach((partition, offset) -> {
      Uuid id = requireNonNull(own.get(partition), "a partition was read that is not assigned");
      // An offset in a deleted topic would hold the commit up, or be taken for one in its
      // successor.
      if (id.equals(topics.ids().get(partition))) {
        current.put(partition, offset);
        Position position = new Position(id, offset.offset());
        if (!position.equals(committed.get(partition))) {
          sent.put(partition, position);
          // A failure also fails the commit.
          var _ = send(log.record(new Position.Key(Position.Kind.COMMITTED, partition), position));
        }
      }
    });
    if (!topics.deletions.runWhileCountIs(
        deletionsAtStart, () -> super.sendOffsetsToTransaction(current, group))) {
      retire();
    }
  }

  /**
   * Kafka's producer remembers a deleted topic's id, and tries to commit offsets under it until it
   * times out. Streams answers this exception by making a new producer, which aborts the
   * transaction, and by reading again from the last commit.
   */
  private void retire() {
    retired = true;
    close(Duration.ZERO);
    throw new ProducerFencedException("an input has been deleted");
  }

  @Override
  public void abortTransaction() {
    if (!retired) {
      super.abortTransaction();
    }
  }

  @Override
  public void commitTransaction() {
    super.commitTransaction();
    committed.putAll(sent);
    NextCommit.ofThisThread().clear();
    unfinished.decrementAndGet();
  }
}
