package dev.credence.internal.group;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.client.Offsets;
import dev.credence.internal.cluster.Gap;
import dev.credence.internal.cluster.Position;
import dev.credence.internal.cluster.PositionLog;
import dev.credence.internal.cluster.Positions;
import dev.credence.internal.cluster.StateCheck;
import dev.credence.internal.cluster.TopicPlan;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.storage.UnusableState;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Decides where reading goes on, when the group has no offset for a partition or has one that is no
 * longer there.
 */
record Resumption(
    Configuration settings, Offsets offsets, PositionLog log, Consumer<String> notices) {
  /** A place to go on from, and what was lost just before it. */
  record Move(Position to, @Nullable Gap gap) {}

  /**
   * Returns where partitions go on from whose offsets have expired, or that have never been read.
   */
  Map<TopicPartition, Move> withoutOffsets(Map<TopicPartition, Uuid> ids) {
    Positions stored = log.readAll();
    Map<TopicPartition, Move> moves = new HashMap<>();
    offsets
        .starts(ids.keySet())
        .forEach((partition, start) -> {
          Uuid id = requireNonNull(ids.get(partition));
          long origin =
              settings.topicsFromLatest().contains(partition.topic())
                  ? stored.offset(Position.Kind.ORIGIN, partition, id).orElse(0)
                  : 0;
          moves.put(
              partition,
              new Move(
                  new Position(id, stored.counted(partition, id).orElse(Math.max(start, origin))),
                  null));
        });
    return moves;
  }

  /** Returns where a partition goes on from that does not hold the consumer's position. */
  Move outOfRange(TopicPartition partition, Position position, OptionalLong divergedAt) {
    Uuid id = position.topicId();
    long start = requireNonNull(offsets.starts(Set.of(partition)).get(partition));
    if (position.offset() < start) {
      // If the group has read further, this member has been replaced, and its commit will fail.
      long read = Math.max(position.offset(), offsets.committed().getOrDefault(partition, 0L));
      return new Move(
          new Position(id, start), read < start ? report(new Gap(partition, read, start)) : null);
    }
    long end =
        requireNonNull(
            offsets.ends(Set.of(partition), IsolationLevel.READ_UNCOMMITTED).get(partition));
    // With no position in this topic, the offset was left by an earlier one of the same name.
    // A cluster that has no topic ids cannot tell the two apart, and that case is the likelier.
    OptionalLong counted =
        id.equals(Uuid.ZERO_UUID) ? OptionalLong.empty() : log.readAll().counted(partition, id);
    long next = divergedAt.orElse(Math.min(counted.orElse(start), end));
    notices.accept(
        "Partition %d of %s no longer reaches offset %d; going on from %d."
            .formatted(partition.partition(), partition.topic(), position.offset(), next));
    return new Move(new Position(id, next), null);
  }

  private Gap report(Gap gap) {
    if (TopicPlan.shuffles(settings).contains(gap.partition().topic())) {
      throw new UnusableState(StateCheck.truncated(gap));
    }
    notices.accept("Input was lost: " + gap.describe() + ".");
    return gap;
  }
}
