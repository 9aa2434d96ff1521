package dev.credence.internal.group;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.internals.StreamsPartitionAssignor;
import org.apache.kafka.streams.processor.internals.assignment.AssignmentInfo;
import org.apache.kafka.streams.processor.internals.assignment.AssignorError;
import org.jspecify.annotations.Nullable;

/**
 * Streams' assignor, which leaves out the inputs that have been deleted or that some member does
 * not have. Streams alone would stop the application for the first, and rebalance without end for
 * the second.
 *
 * <p>This uses Streams' internal API, so an upgrade of Kafka needs the broker tests.
 */
public final class SharedInputsAssignor extends StreamsPartitionAssignor {
  /** The consumer property that holds the instance's {@link Assignments}. */
  static final String ASSIGNMENTS_CONFIG = "credence.assignments";

  private @Nullable Assignments assignments;

  /** The consumer calls this. */
  public SharedInputsAssignor() {}

  @Override
  public void configure(Map<String, ?> config) {
    super.configure(config);
    assignments = (Assignments) config.get(ASSIGNMENTS_CONFIG);
  }

  @Override
  public GroupAssignment assign(Cluster metadata, GroupSubscription group) {
    Map<String, Subscription> members = group.groupSubscription();
    Set<String> unshared = new HashSet<>();
    Map<TopicPartition, PartitionInfo> standIns = new HashMap<>();
    for (String input : requireNonNull(assignments).inputs()) {
      if (!members.values().stream().allMatch(member -> member.topics().contains(input))) {
        unshared.add(input);
      }
      if (metadata.partitionsForTopic(input).isEmpty()) {
        standIns.put(
            new TopicPartition(input, 0),
            new PartitionInfo(input, 0, null, new Node[0], new Node[0]));
      }
    }
    Map<String, Assignment> trimmed = new HashMap<>();
    super.assign(metadata.withPartitions(standIns), group)
        .groupAssignment()
        .forEach((member, given) ->
            trimmed.put(
                member,
                trim(given, requireNonNull(members.get(member)), unshared, standIns.keySet())));
    return new GroupAssignment(trimmed);
  }

  private Assignment trim(
      Assignment given, Subscription member, Set<String> unshared, Set<TopicPartition> missing) {
    AssignmentInfo info = AssignmentInfo.decode(given.userData());
    if (info.errCode() != AssignorError.NONE.code()) {
      return given;
    }
    // Streams lists the task of each partition, in this order.
    List<TopicPartition> partitions =
        given.partitions().stream().sorted(PARTITION_COMPARATOR).toList();
    Map<TopicPartition, TaskId> tasks = new LinkedHashMap<>();
    for (int i = 0; i < partitions.size(); i++) {
      tasks.put(partitions.get(i), info.activeTasks().get(i));
    }
    tasks
        .keySet()
        .removeIf(partition -> unshared.contains(partition.topic()) || missing.contains(partition));
    // Streams does not commit a task that loses only some of its partitions. So it loses them
    // all, and gets the rest back in the rebalance that follows.
    Set<Integer> shrinking =
        member.ownedPartitions().stream()
            .filter(partition -> !isShuffle(partition) && !tasks.containsKey(partition))
            .map(TopicPartition::partition)
            .collect(Collectors.toSet());
    tasks
        .keySet()
        .removeIf(partition -> !isShuffle(partition) && shrinking.contains(partition.partition()));
    info.activeTasks().clear();
    info.activeTasks().addAll(tasks.values());
    info.partitionsByHost()
        .values()
        .forEach(ofHost -> ofHost.removeIf(partition -> unshared.contains(partition.topic())));
    return new Assignment(new ArrayList<>(tasks.keySet()), info.encode());
  }

  private boolean isShuffle(TopicPartition partition) {
    return requireNonNull(assignments).shuffles().contains(partition.topic());
  }

  @Override
  public void onAssignment(Assignment assignment, ConsumerGroupMetadata group) {
    AssignmentInfo info = AssignmentInfo.decode(assignment.userData());
    if (info.errCode() == AssignorError.NONE.code()) {
      requireNonNull(assignments)
          .update(
              info.partitionsByHost().values().stream()
                  .flatMap(Set::stream)
                  .collect(Collectors.toSet()));
    }
    super.onAssignment(assignment, group);
  }
}
