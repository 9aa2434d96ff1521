package dev.credence.streams;

import static java.util.Objects.requireNonNull;

import dev.credence.kafka.Clients;
import dev.credence.kafka.ClusterProblem;
import dev.credence.kafka.InternalTopic;
import dev.credence.kafka.Offsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The cluster's answer to "what has each stage yet to read?", for {@link InputWatch}'s thread. */
final class StageOffsets {
  private static final long PARTITIONS_KEPT_MILLIS = 2000;

  private final Admin admin;
  private final Offsets offsets;
  private final String application;
  private final Set<String> inputs;
  private final String sightings;
  private final Set<String> deltas;

  private Set<TopicPartition> inputPartitions = Set.of();
  private Set<TopicPartition> shufflePartitions = Set.of();
  private long partitionsFoundAt;

  private Map<TopicPartition, Long> read = Map.of();
  private @Nullable Map<TopicPartition, Long> shuffleEnds;

  StageOffsets(Admin admin, String application, String prefix, Set<String> inputs) {
    this.admin = admin;
    this.offsets = new Offsets(admin, application);
    this.application = application;
    this.inputs = inputs;
    String topicPrefix = application + "-" + prefix;
    sightings = InternalTopic.SIGHTINGS.topic(topicPrefix);
    deltas =
        Set.of(
            InternalTopic.DELTAS.topic(topicPrefix), InternalTopic.ATTRIBUTED.topic(topicPrefix));
  }

  /**
   * Looks up how far the group has read. Ends are looked up later, so they cover all it has sent.
   */
  void refresh(boolean withStarts) {
    if (System.currentTimeMillis() - partitionsFoundAt > PARTITIONS_KEPT_MILLIS) {
      Set<String> shuffles = new HashSet<>(deltas);
      shuffles.add(sightings);
      shufflePartitions = offsets.partitions(shuffles);
      inputPartitions = inputs.isEmpty() ? assignedInputs() : offsets.partitions(inputs);
      partitionsFoundAt = System.currentTimeMillis();
    }
    read = new HashMap<>(offsets.committed());
    if (withStarts) {
      // What retention has deleted will never be read, and is not worth waiting for.
      offsets
          .starts(inputPartitions)
          .forEach((partition, start) -> read.merge(partition, start, Math::max));
    }
    shuffleEnds = null;
  }

  /** Returns the present ends of a stage's partitions, leaving out those that are read. */
  Map<TopicPartition, Long> unread(InputWatch.Stage stage) {
    Map<TopicPartition, Long> unread = new ConcurrentHashMap<>();
    if (stage == InputWatch.Stage.READ) {
      // Some producer's open transaction must not hold us up.
      unread.putAll(offsets.ends(inputPartitions, IsolationLevel.READ_COMMITTED));
    } else {
      // Here it must: committed deltas can lie behind another thread's open transaction.
      if (shuffleEnds == null) {
        shuffleEnds = offsets.ends(shufflePartitions, IsolationLevel.READ_UNCOMMITTED);
      }
      unread.putAll(shuffleEnds);
      unread
          .keySet()
          .removeIf(
              partition ->
                  partition.topic().equals(sightings) != (stage == InputWatch.Stage.ATTRIBUTE));
    }
    removeRead(unread);
    return unread;
  }

  void removeRead(Map<TopicPartition, Long> ends) {
    ends.entrySet().removeIf(end -> read.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  private Set<TopicPartition> assignedInputs() {
    ConsumerGroupDescription group =
        requireNonNull(
            Clients.await(
                    admin.describeConsumerGroups(List.of(application)).all(),
                    "cannot describe the group")
                .get(application));
    if (group.groupState() != GroupState.STABLE) {
      throw new ClusterProblem("the group is rebalancing");
    }
    return group.members().stream()
        .flatMap(member -> member.assignment().topicPartitions().stream())
        .filter(partition -> !shufflePartitions.contains(partition))
        .collect(Collectors.toSet());
  }
}
