package dev.credence.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.client.Tail;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Alert;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Deletes the service's state, so that its next start counts the inputs again. */
public final class Reset {
  private final Configuration settings;
  private final Clients clients;

  /** Prepares a reset, without connecting. */
  public Reset(Configuration settings) {
    this.settings = settings;
    this.clients = new Clients(settings);
  }

  /** Returns what {@link #run} does, a line for each step. */
  public List<String> plan() {
    List<String> steps = new ArrayList<>();
    internalTopics()
        .forEach(topic ->
            steps.add(
                "delete the topic "
                    + topic
                    + (settings.topics().create() ? "" : " (you must create it again)")));
    settings.mappingsByTopic().keySet().forEach(topic -> steps.add(stepFor(topic)));
    Stream.of(Topic.SNAPSHOTS, Topic.WEIGHTS)
        .forEach(topic -> steps.add("write a tombstone for every key of " + settings.topic(topic)));
    steps.add("resolve the alerts that are firing in " + settings.topic(Topic.ALERTS));
    return steps;
  }

  private String stepFor(String input) {
    if (isRequests(input)) {
      return "keep the place in " + input;
    }
    boolean hasRequests =
        settings.inputs().stream()
            .anyMatch(
                each -> each.topic().equals(input) && each.mapping().kind() == EventKind.REQUESTS);
    return "rewind "
        + input
        + (settings.topicsFromLatest().contains(input) ? " to where it was first read" : "")
        + (hasRequests ? ", but answer none of its requests again" : "");
  }

  /** Carries the plan out. Throws {@link ClusterProblem} if an instance is running. */
  public void run() {
    try (Admin admin = clients.connect()) {
      run(admin);
    }
  }

  private void run(Admin admin) {
    String group = settings.name();
    Offsets offsets = new Offsets(admin, group);
    Optional<ConsumerGroupDescription> description = offsets.group();
    if (description.isPresent() && !description.get().members().isEmpty()) {
      throw new ClusterProblem(
          "the group "
              + group
              + " still has members: stop every instance, and allow 15 seconds for one that was killed");
    }
    Set<String> topics = Futures.await(admin.listTopics().names(), "cannot list the topics");
    if (description.isEmpty()
        && Collections.disjoint(topics, internalTopics())
        && !topics.contains(PositionLog.topic(settings))) {
      throw new BadSettings(
          "the cluster at "
              + clients.servers()
              + " has no state named "
              + group
              + "; nothing was changed");
    }
    PositionLog log = new PositionLog(settings, offsets);
    if (!topics.contains(PositionLog.topic(settings))) {
      new Cluster(settings, admin)
          .create(
              TopicPlan.topics(settings).stream()
                  .filter(need -> need.topic().equals(PositionLog.topic(settings)))
                  .toList(),
              _ -> {});
    }
    if (offsets.partitions(List.of(PositionLog.topic(settings))).size() < PositionLog.PARTITIONS) {
      throw new BadSettings(PositionLog.tooFewPartitions(settings));
    }
    new StartingPositions(settings, offsets, log).record(Map.of());
    Positions positions = log.readAll();
    log.write(answered(positions, offsets));
    if (positions.stateTopics().isEmpty()) {
      // A topic that is missing gets an id that no topic has, so that a start is refused until the
      // reset is done.
      Map<Position.Key, Position> state =
          new HashMap<>(StartingPositions.ofState(settings, offsets));
      internalTopics()
          .forEach(topic ->
              state.putIfAbsent(StartingPositions.stateKey(topic), new Position(Uuid.ONE_UUID, 0)));
      log.write(state);
    }
    // Counts first, so that a reset which stops half-way cannot lead to counting twice.
    admin
        .deleteTopics(internalTopics())
        .topicNameValues()
        .forEach((topic, result) ->
            Futures.unless(
                UnknownTopicOrPartitionException.class, result, "cannot delete " + topic));
    Set<TopicPartition> rewound = new HashSet<>(offsets.committed().keySet());
    rewound.removeIf(
        partition -> isRequests(partition.topic()) || internalTopics().contains(partition.topic()));
    if (!rewound.isEmpty()) {
      Futures.await(
          admin.deleteConsumerGroupOffsets(group, rewound).all(), "cannot rewind the inputs");
    }
    log.delete(
        positions.all().keySet().stream()
            .filter(
                key -> key.kind() == Position.Kind.COMMITTED || key.kind() == Position.Kind.FOUND)
            .filter(key -> !isRequests(key.partition().topic())));
    Stream.of(Topic.SNAPSHOTS, Topic.WEIGHTS)
        .map(settings::topic)
        .filter(topics::contains)
        .forEach(this::writeTombstones);
    Stream.of(settings.topic(Topic.ALERTS)).filter(topics::contains).forEach(this::resolveAlerts);
    // Until this last step a start is refused, since the topics of the recorded state are gone.
    log.delete(internalTopics().stream().map(StartingPositions::stateKey));
  }

  /** Returns how far the inputs have been read, in this run or before an earlier reset. */
  private Map<Position.Key, Position> answered(Positions positions, Offsets offsets) {
    Set<String> read = positions.topics(Position.Kind.COMMITTED, Position.Kind.FOUND);
    boolean placesAreLost =
        read.isEmpty()
            && positions.stateTopics().isEmpty()
            && !offsets.existing(internalTopics()).isEmpty();
    Map<TopicPartition, Uuid> ids =
        Offsets.idsByPartition(
            offsets.existing(placesAreLost ? settings.mappingsByTopic().keySet() : read).values());
    ids.keySet().removeIf(partition -> internalTopics().contains(partition.topic()));
    // Where nothing says how far an input was read, any of its requests may have been answered.
    Map<TopicPartition, Long> ends =
        placesAreLost ? offsets.ends(ids.keySet(), IsolationLevel.READ_COMMITTED) : Map.of();
    Map<Position.Key, Position> answered = new HashMap<>();
    ids.forEach((partition, id) -> {
      long offset = positions.counted(partition, id).orElse(ends.getOrDefault(partition, 0L));
      if (offset > positions.offset(Position.Kind.ANSWERED, partition, id).orElse(0)) {
        answered.put(new Position.Key(Position.Kind.ANSWERED, partition), new Position(id, offset));
      }
    });
    return answered;
  }

  private void writeTombstones(String topic) {
    Map<String, ProducerRecord<byte[], byte[]>> tombstones = new HashMap<>();
    try (Tail tail = new Tail(clients, topic)) {
      tail.readAll(record ->
          tombstones.compute(
              new String(record.key(), UTF_8),
              (key, old) -> record.value() == null ? null : follow(record, null)));
    }
    clients.write(tombstones.values());
  }

  private void resolveAlerts(String topic) {
    Map<List<String>, ProducerRecord<byte[], byte[]>> resolutions = new HashMap<>();
    try (Tail tail = new Tail(clients, topic)) {
      tail.readAll(record -> {
        Alert last = JsonInput.decode(record.value(), Alert.class);
        Alert resolved =
            new Alert(
                last.key(),
                last.arm(),
                last.alert(),
                Alert.RESOLVED,
                null,
                Instant.ofEpochMilli(System.currentTimeMillis()),
                last.eventTime(),
                last.successes(),
                last.trials(),
                null,
                null);
        resolutions.compute(
            List.of(new String(record.key(), UTF_8), last.alert()),
            (key, old) -> last.isFiring() ? follow(record, JsonOutput.encode(resolved)) : null);
      });
    }
    clients.write(resolutions.values());
  }

  private static ProducerRecord<byte[], byte[]> follow(
      ConsumerRecord<byte[], byte[]> record, byte @Nullable [] value) {
    return new ProducerRecord<>(record.topic(), record.partition(), record.key(), value);
  }

  /** Rewinding these would give each old request a second decision. */
  private boolean isRequests(String topic) {
    return settings.inputs().stream().anyMatch(input -> input.topic().equals(topic))
        && !settings.countedTopics().contains(topic);
  }

  private List<String> internalTopics() {
    return TopicPlan.stateTopics(settings);
  }
}
