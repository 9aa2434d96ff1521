package dev.credence.internal.group;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.cluster.Position;
import dev.credence.internal.pacing.NextCommit;
import dev.credence.internal.reading.PollBatches;
import dev.credence.internal.reading.RecordCursor;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;

/**
 * The consumer that a Streams thread reads with. Kafka would start again from the beginning of a
 * partition whose offset is missing, and would carry an offset over to a new topic of the same
 * name. This one asks {@link Resumption} instead, and has Streams commit each move.
 */
final class InputConsumer extends GatheringConsumer {
  private final LiveTopics topics;

  /** The partitions of this consumer, each with the id of the topic that its offsets refer to. */
  private final Map<TopicPartition, Uuid> own;

  private final Resumption resumption;

  /**
   * The moves that Streams has not yet been told of. It takes no record for a task that is being
   * restored.
   */
  private final Map<TopicPartition, Resumption.Move> moves = new HashMap<>();

  private boolean gotPartitions;

  InputConsumer(
      Map<String, Object> config,
      long mostBytes,
      LiveTopics topics,
      Map<TopicPartition, Uuid> own,
      Resumption resumption,
      SchemaGate schemas,
      PollBatches batches) {
    super(config, mostBytes, schemas, batches);
    this.topics = topics;
    this.own = own;
    this.resumption = resumption;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    for (TopicPartition partition : moves.keySet()) {
      if (!paused().contains(partition)) {
        Resumption.Move move = requireNonNull(moves.remove(partition));
        own.put(partition, move.to().topicId());
        return PollBatches.moveTo(partition, move.to().offset(), move.gap());
      }
    }
    if (NextCommit.ofThisThread().claimPoll()) {
      // The commit's timer is a millisecond away at most.
      LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
      return ConsumerRecords.empty();
    }
    return gather(timeout);
  }

  @Override
  boolean gatherOnce(Duration timeout) {
    try {
      ConsumerRecords<byte[], byte[]> polled = pollReadable(timeout);
      // The consumer can pass to a new topic of the same name only after it has looked it up.
      boolean inDoubt =
          takeMetadataArrived()
              || gotPartitions
              || !polled.nextOffsets().keySet().stream().allMatch(this::isKnown);
      batches.add(polled, inDoubt ? checkTopics(polled) : Set.of());
      // The check may have made a move, which Streams must hear of before it gets what lies after
      // it.
      return !polled.isEmpty() && !inDoubt;
    } catch (NoOffsetForPartitionException e) {
      findPlaces(e.partitions());
    } catch (OffsetOutOfRangeException e) {
      skip(e);
    }
    return false;
  }

  /** Streams calls this when it revives a task that has no committed offsets. */
  @Override
  public void seekToBeginning(Collection<TopicPartition> partitions) {
    findPlaces(partitions);
  }

  private boolean isKnown(TopicPartition partition) {
    Uuid id = own.get(partition);
    return id != null && id.equals(topics.ids().get(partition));
  }

  /**
   * Returns the partitions whose topics are gone or have been replaced, so that what was polled of
   * them cannot be used.
   */
  private Set<TopicPartition> checkTopics(ConsumerRecords<byte[], byte[]> polled) {
    patiently(topics::refresh);
    gotPartitions = false;
    Set<TopicPartition> unusable = new HashSet<>();
    for (TopicPartition partition : assignment()) {
      Uuid id = topics.ids().get(partition);
      if (id == null) {
        unusable.add(partition);
        polled.records(partition).stream()
            .findFirst()
            .ifPresent(first -> seek(partition, RecordCursor.first(first)));
      } else if (!own.computeIfAbsent(partition, _ -> id).equals(id)) {
        unusable.add(partition);
        move(partition, new Resumption.Move(new Position(id, 0), null));
      }
    }
    return unusable;
  }

  private void findPlaces(Collection<TopicPartition> partitions) {
    patiently(() -> {
      topics.refresh();
      Map<TopicPartition, Uuid> ids = new HashMap<>(topics.ids());
      ids.keySet().retainAll(partitions);
      resumption.withoutOffsets(ids).forEach(this::move);
      // A deleted topic's partitions need some position, or no other partition would be
      // fetched.
      partitions.stream()
          .filter(partition -> !ids.containsKey(partition))
          .forEach(partition -> seek(partition, 0));
    });
  }

  private void skip(OffsetOutOfRangeException failure) {
    Set<TopicPartition> unusable = checkTopics(ConsumerRecords.empty());
    failure
        .offsetOutOfRangePartitions()
        .forEach((partition, offset) -> {
          if (!unusable.contains(partition)) {
            OffsetAndMetadata diverged =
                failure instanceof LogTruncationException cut
                    ? cut.divergentOffsets().get(partition)
                    : null;
            Position position = new Position(requireNonNull(own.get(partition)), offset);
            patiently(() ->
                move(
                    partition,
                    resumption.outOfRange(
                        partition,
                        position,
                        diverged == null
                            ? OptionalLong.empty()
                            : OptionalLong.of(diverged.offset()))));
          }
        });
  }

  private void move(TopicPartition partition, Resumption.Move move) {
    seek(partition, move.to().offset());
    moves.put(partition, move);
  }

  /**
   * Nothing can be read until these look-ups succeed, so they wait for the cluster as a poll would.
   */
  private static void patiently(Runnable lookUps) {
    while (true) {
      try {
        lookUps.run();
        return;
      } catch (ClusterProblem e) {
        if (!(e.getCause() instanceof RetriableException)) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  @Override
  public void subscribe(Collection<String> names, ConsumerRebalanceListener streams) {
    super.subscribe(
        names,
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            rewind();
            gotPartitions |= !partitions.isEmpty();
            streams.onPartitionsAssigned(partitions);
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            release(partitions, streams::onPartitionsRevoked);
          }

          @Override
          public void onPartitionsLost(Collection<TopicPartition> partitions) {
            release(partitions, streams::onPartitionsLost);
          }
        });
  }

  /** Streams goes first, as its last commit still needs the topics' ids. */
  private void release(
      Collection<TopicPartition> partitions, Consumer<Collection<TopicPartition>> streams) {
    // Streams commits here, so the consumer must not be ahead of what it has been given.
    rewind();
    try {
      streams.accept(partitions);
    } finally {
      own.keySet().removeAll(partitions);
      moves.keySet().removeAll(partitions);
    }
  }
}
