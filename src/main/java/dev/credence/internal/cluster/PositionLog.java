package dev.credence.internal.cluster;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.client.Tail;
import dev.credence.internal.settings.Configuration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The compacted topic that says how far everything has been read. Kafka's own offsets of the group
 * say the same and are used first, but they expire, and the counts do not.
 *
 * <p>Every transaction writes to the first partition. The second holds all the other kinds of
 * position, so that a start has little to read and no transaction to wait for.
 */
public final class PositionLog {
  static final int PARTITIONS = 2;

  private final Clients clients;
  private final Offsets offsets;
  private final TopicPartition busy;
  private final TopicPartition quiet;

  /** Uses the topic, which must exist by the time that it is read or written. */
  public PositionLog(Configuration settings, Offsets offsets) {
    this.offsets = offsets;
    clients = new Clients(settings);
    busy = new TopicPartition(topic(settings), 0);
    quiet = new TopicPartition(topic(settings), 1);
  }

  /** Returns the topic's name. */
  public static String topic(Configuration settings) {
    return settings.name() + "-positions";
  }

  /**
   * A broker that creates topics on demand makes one like that when this is deleted under a running
   * instance.
   */
  static String tooFewPartitions(Configuration settings) {
    return "the topic %s needs %d partitions. If a broker has made it again after a deletion, stop every instance and delete it once more"
        .formatted(topic(settings), PARTITIONS);
  }

  /** Returns the record that sets a position or, with none, deletes it. */
  public ProducerRecord<byte[], byte[]> record(Position.Key key, @Nullable Position position) {
    TopicPartition to = key.kind() == Position.Kind.COMMITTED ? busy : quiet;
    return new ProducerRecord<>(
        to.topic(), to.partition(), key.toBytes(), position == null ? null : position.toBytes());
  }

  /**
   * Reads every position. It waits for the transactions that are open, as one of them may hide a
   * later commit.
   */
  public Positions readAll() {
    return read(Set.of(busy, quiet));
  }

  /** Reads all but the positions that transactions write. */
  Positions readQuickly() {
    return read(Set.of(quiet));
  }

  private Positions read(Set<TopicPartition> partitions) {
    Map<TopicPartition, Long> ends = offsets.ends(partitions, IsolationLevel.READ_UNCOMMITTED);
    Map<Position.Key, Position> all = new HashMap<>();
    if (ends.values().stream().anyMatch(end -> end > 0)) {
      try (Tail tail = new Tail(clients, quiet.topic())) {
        tail.readOnly(
            ends,
            record ->
                all.compute(
                    Position.Key.read(record.key()),
                    (key, old) -> record.value() == null ? null : Position.read(record.value())));
      }
    }
    return new Positions(all);
  }

  void write(Map<Position.Key, Position> positions) {
    clients.write(
        positions.entrySet().stream()
            .map(entry -> record(entry.getKey(), entry.getValue()))
            .toList());
  }

  void delete(Stream<Position.Key> keys) {
    clients.write(keys.map(key -> record(key, null)).toList());
  }
}
