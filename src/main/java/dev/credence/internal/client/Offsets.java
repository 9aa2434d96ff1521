package dev.credence.internal.client;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The admin look-ups of partitions and offsets that several parts need. */
public final class Offsets {
  private static final Duration NEW_TOPICS_APPEAR = Duration.ofSeconds(30);

  private final Admin admin;
  private final String group;

  /** Looks things up for one consumer group. */
  public Offsets(Admin admin, String group) {
    this.admin = admin;
    this.group = group;
  }

  /** Describes those of some topics that exist. */
  public Map<String, TopicDescription> existing(Collection<String> topics) {
    Map<String, TopicDescription> existing = new HashMap<>();
    admin
        .describeTopics(topics, new DescribeTopicsOptions().includeAuthorizedOperations(true))
        .topicNameValues()
        .forEach((name, result) ->
            Futures.unless(
                    UnknownTopicOrPartitionException.class,
                    result,
                    "cannot describe the topic " + name)
                .ifPresent(topic -> existing.put(name, topic)));
    return existing;
  }

  /** Returns every partition of some topics, each with the id of its topic. */
  public static Map<TopicPartition, Uuid> idsByPartition(Collection<TopicDescription> topics) {
    Map<TopicPartition, Uuid> ids = new HashMap<>();
    topics.forEach(topic ->
        topic
            .partitions()
            .forEach(info ->
                ids.put(new TopicPartition(topic.name(), info.partition()), topic.topicId())));
    return ids;
  }

  /** Returns every partition of some topics. */
  public Set<TopicPartition> partitions(Collection<String> topics) {
    return idsByPartition(
            Futures.await(
                    admin.describeTopics(topics).allTopicNames(), "cannot describe the topics")
                .values())
        .keySet();
  }

  /**
   * Waits until new topics can be written to. If a leader turns away a producer's first batch and
   * then takes its second, the first is out of sequence for good.
   */
  public void awaitLeaders(Collection<String> topics) {
    long deadline = System.nanoTime() + NEW_TOPICS_APPEAR.toNanos();
    while (true) {
      try {
        starts(partitions(topics));
        return;
      } catch (ClusterProblem e) {
        if (!(e.getCause() instanceof RetriableException) || System.nanoTime() > deadline) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    }
  }

  /** Describes the group, if the cluster knows it. */
  public Optional<ConsumerGroupDescription> group() {
    return Futures.unless(
        GroupIdNotFoundException.class,
        admin.describeConsumerGroups(List.of(group)).all().thenApply(groups -> groups.get(group)),
        "cannot describe the group " + group);
  }

  /** Returns the group's committed offsets. */
  public Map<TopicPartition, Long> committed() {
    return Futures.await(
            admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata(),
            "cannot read the offsets of the group " + group)
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() != null)
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }

  /** Returns the first offsets that are still there. */
  public Map<TopicPartition, Long> starts(Set<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Returns the offsets up to which a reader at this isolation level could read now. */
  public Map<TopicPartition, Long> ends(Set<TopicPartition> partitions, IsolationLevel isolation) {
    return list(partitions, OffsetSpec.latest(), isolation);
  }

  private Map<TopicPartition, Long> list(
      Set<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> wanted =
        partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> spec));
    return Futures.await(
            admin.listOffsets(wanted, new ListOffsetsOptions(isolation)).all(),
            "cannot list offsets")
        .entrySet()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }
}
