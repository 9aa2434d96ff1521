package dev.credence.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.client.Offsets;
import dev.credence.internal.settings.Configuration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Works out the positions that a start or a reset must write before it goes on. */
record StartingPositions(Configuration settings, Offsets offsets, PositionLog log) {
  /**
   * Writes the group's offsets, and the origins of the inputs with {@code from: latest} that have
   * none.
   *
   * @return all positions but those that transactions write
   */
  Positions record(Map<Position.Key, Position> others) {
    Positions known = log.readQuickly();
    Map<TopicPartition, Long> committed = offsets.committed();
    Set<String> read =
        committed.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
    Map<Position.Key, Position> wanted = new HashMap<>(others);
    Offsets.idsByPartition(offsets.existing(read).values())
        .forEach((partition, id) -> {
          Long offset = committed.get(partition);
          if (offset != null) {
            wanted.put(new Position.Key(Position.Kind.FOUND, partition), new Position(id, offset));
          }
        });
    wanted.putAll(origins(known, read));
    wanted.entrySet().removeAll(known.all().entrySet());
    log.write(wanted);
    Map<Position.Key, Position> all = new HashMap<>(known.all());
    all.putAll(wanted);
    return new Positions(all);
  }

  /** Names the topics that hold the state now. */
  static Map<Position.Key, Position> ofState(Configuration settings, Offsets offsets) {
    return offsets.existing(TopicPlan.stateTopics(settings)).values().stream()
        .collect(
            Collectors.toMap(
                topic -> stateKey(topic.name()), topic -> new Position(topic.topicId(), 0)));
  }

  static Position.Key stateKey(String topic) {
    return new Position.Key(Position.Kind.STATE, new TopicPartition(topic, 0));
  }

  /** Kafka's own "latest" would also skip whatever arrives before the first commit. */
  private Map<Position.Key, Position> origins(Positions known, Set<String> inGroup) {
    Set<String> topics = new HashSet<>(settings.topicsFromLatest());
    topics.removeAll(known.topics(Position.Kind.ORIGIN));
    Map<Position.Key, Position> origins = new HashMap<>();
    if (topics.isEmpty()) {
      return origins;
    }
    Set<String> readBefore = new HashSet<>(inGroup);
    readBefore.addAll(log.readAll().topics(Position.Kind.COMMITTED, Position.Kind.FOUND));
    Map<TopicPartition, Uuid> ids = Offsets.idsByPartition(offsets.existing(topics).values());
    // Nothing says where the reading of an older input began, so a reset takes all of it.
    offsets
        .ends(ids.keySet(), IsolationLevel.READ_COMMITTED)
        .forEach((partition, end) ->
            origins.put(
                new Position.Key(Position.Kind.ORIGIN, partition),
                new Position(
                    requireNonNull(ids.get(partition)),
                    readBefore.contains(partition.topic()) ? 0 : end)));
    return origins;
  }
}
