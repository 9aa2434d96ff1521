package dev.credence.internal.cluster;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** What the {@link PositionLog} held when it was read. */
public record Positions(Map<Position.Key, Position> all) {
  static final Positions NONE = new Positions(Map.of());

  /** Returns an offset, unless it is missing or belongs to an earlier topic of that name. */
  public OptionalLong offset(Position.Kind kind, TopicPartition partition, Uuid topicId) {
    Position position = all.get(new Position.Key(kind, partition));
    return position != null && position.topicId().equals(topicId)
        ? OptionalLong.of(position.offset())
        : OptionalLong.empty();
  }

  /** Returns how far a partition has been counted, if it has been read at all. */
  public OptionalLong counted(TopicPartition partition, Uuid topicId) {
    return LongStream.concat(
            offset(Position.Kind.COMMITTED, partition, topicId).stream(),
            offset(Position.Kind.FOUND, partition, topicId).stream())
        .max();
  }

  /** Returns the topics that have a position of some kinds. */
  Set<String> topics(Position.Kind... kinds) {
    return all.keySet().stream()
        .filter(key -> List.of(kinds).contains(key.kind()))
        .map(key -> key.partition().topic())
        .collect(Collectors.toSet());
  }

  /**
   * Returns the ids of the topics that hold the state. There are none before the first start, or
   * after a reset.
   */
  public Map<String, Uuid> stateTopics() {
    return all.entrySet().stream()
        .filter(entry -> entry.getKey().kind() == Position.Kind.STATE)
        .collect(
            Collectors.toMap(
                entry -> entry.getKey().partition().topic(), entry -> entry.getValue().topicId()));
  }
}
