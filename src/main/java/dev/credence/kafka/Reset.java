package dev.credence.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.config.Settings;
import dev.credence.config.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Deletes the service's state, so that its next start counts the inputs again. */
public final class Reset {
  private final Settings settings;
  private final Clients clients;

  /** Prepares a reset, without connecting. */
  public Reset(Settings settings) {
    this.settings = settings;
    this.clients = new Clients(settings);
  }

  /** Returns what {@link #run} does, a line for each step. */
  public List<String> plan() {
    List<String> steps = new ArrayList<>();
    internalTopics()
        .forEach(
            topic ->
                steps.add(
                    "delete the topic "
                        + topic
                        + (settings.topics().create() ? "" : " (you must create it again)")));
    settings
        .mappingsByTopic()
        .keySet()
        .forEach(
            topic -> steps.add((isRequests(topic) ? "keep the place in " : "rewind ") + topic));
    Stream.of(Topic.SNAPSHOTS, Topic.WEIGHTS)
        .forEach(topic -> steps.add("write a tombstone for every key of " + settings.topic(topic)));
    return steps;
  }

  /** Carries the plan out. Throws {@link ClusterProblem} if an instance is running. */
  public void run() {
    try (Admin admin = clients.connect()) {
      run(admin);
    }
  }

  private void run(Admin admin) {
    String group = settings.name();
    Optional<ConsumerGroupDescription> description =
        Cluster.unless(
            GroupIdNotFoundException.class,
            admin
                .describeConsumerGroups(List.of(group))
                .all()
                .thenApply(groups -> groups.get(group)),
            "cannot describe the group " + group);
    if (description.isPresent() && !description.get().members().isEmpty()) {
      throw new ClusterProblem(
          "the group "
              + group
              + " still has members: stop every instance, and allow 15 seconds for one that was killed");
    }
    // Counts first, so that a reset which stops half-way cannot lead to counting twice.
    admin
        .deleteTopics(internalTopics())
        .topicNameValues()
        .forEach(
            (topic, result) ->
                Cluster.unless(
                    UnknownTopicOrPartitionException.class, result, "cannot delete " + topic));
    Set<TopicPartition> rewound = new HashSet<>(new Offsets(admin, group).committed().keySet());
    rewound.removeIf(
        partition -> isRequests(partition.topic()) || internalTopics().contains(partition.topic()));
    if (!rewound.isEmpty()) {
      Clients.await(
          admin.deleteConsumerGroupOffsets(group, rewound).all(), "cannot rewind the inputs");
    }
    Set<String> topics = Clients.await(admin.listTopics().names(), "cannot list the topics");
    Stream.of(Topic.SNAPSHOTS, Topic.WEIGHTS)
        .map(settings::topic)
        .filter(topics::contains)
        .forEach(this::writeTombstones);
  }

  private void writeTombstones(String topic) {
    Map<String, Integer> live = new HashMap<>();
    try (Tail tail = new Tail(clients, topic)) {
      tail.readAll(
          record ->
              live.compute(
                  new String(record.key(), UTF_8),
                  (key, old) -> record.value() == null ? null : record.partition()));
    }
    try (Producer<byte[], byte[]> producer = clients.producer(Map.of())) {
      live.entrySet().stream()
          .map(
              entry ->
                  producer.send(
                      new ProducerRecord<>(
                          topic, entry.getValue(), entry.getKey().getBytes(UTF_8), null)))
          .toList()
          .forEach(sent -> Clients.await(sent, "cannot write tombstones to " + topic));
    }
  }

  /** Rewinding these would give each old request a second decision. */
  private boolean isRequests(String topic) {
    return settings.inputs().stream().anyMatch(input -> input.topic().equals(topic))
        && !settings.countedTopics().contains(topic);
  }

  private List<String> internalTopics() {
    return Arrays.stream(InternalTopic.values())
        .map(topic -> TopicPlan.internalName(settings, topic))
        .toList();
  }
}
