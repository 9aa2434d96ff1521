package dev.credence.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.progress.OffsetSource;
import dev.credence.internal.progress.Stage;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** The offsets of the topology's stages, as the cluster reports them. */
public final class StageOffsets implements OffsetSource {
  private static final long PARTITIONS_KEPT_MILLIS = 2000;

  /**
   * What is watched.
   *
   * @param prefix of the names in Credence's part of the topology
   * @param inputs if empty, every other topic that the application reads
   */
  public record Scope(String prefix, Set<String> inputs) {
    /** Returns the offsets of the application that has these Streams properties. */
    public OffsetSource connect(Map<String, Object> streamsConfig) {
      return new StageOffsets(new StreamsConfig(streamsConfig), this);
    }
  }

  private final StreamsConfig config;
  private final Scope scope;
  private final String application;
  private final String trialEvents;
  private final Set<String> shuffles;

  // The clients are opened on first use, so that a failure to open them is tried again like
  // any other.
  private @Nullable Admin admin;
  private @Nullable KafkaConsumer<byte[], byte[]> scout;

  private Set<TopicPartition> inputPartitions = Set.of();
  private Set<TopicPartition> shufflePartitions = Set.of();
  private long partitionsFoundAt;

  private final Map<TopicPartition, Long> read = new HashMap<>();
  private @Nullable Map<TopicPartition, Long> shuffleEnds;

  StageOffsets(StreamsConfig config, Scope scope) {
    this.config = config;
    this.scope = scope;
    application = config.getString(StreamsConfig.APPLICATION_ID_CONFIG);
    String topicPrefix = application + "-" + scope.prefix;
    trialEvents = InternalTopic.TRIAL_EVENTS.topic(topicPrefix);
    shuffles = Set.of(trialEvents, InternalTopic.DELTAS.topic(topicPrefix));
  }

  @Override
  public void findPartitions() {
    if (System.currentTimeMillis() - partitionsFoundAt > PARTITIONS_KEPT_MILLIS) {
      shufflePartitions = offsets().partitions(shuffles);
      inputPartitions =
          scope.inputs.isEmpty() ? assignedInputs() : offsets().partitions(scope.inputs);
      partitionsFoundAt = System.currentTimeMillis();
    }
  }

  @Override
  public void refresh() {
    offsets().committed().forEach(this::hasRead);
    shuffleEnds = null;
  }

  @Override
  public void skipGaps(Set<TopicPartition> partitions) {
    if (scout == null) {
      Map<String, Object> properties =
          config.getRestoreConsumerConfigs(application + "-input-watch");
      properties.putAll(
          Map.of(
              ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
              "earliest",
              ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
              1,
              ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
              1 << 16,
              ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
              ""));
      scout =
          new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
    scout.assign(partitions);
    for (TopicPartition partition : partitions) {
      scout.seek(partition, read.getOrDefault(partition, 0L));
    }
    ConsumerRecords<byte[], byte[]> found = scout.poll(Duration.ofMillis(100));
    for (TopicPartition partition : partitions) {
      hasRead(
          partition,
          found.records(partition).isEmpty()
              ? scout.position(partition)
              : found.records(partition).get(0).offset());
    }
  }

  private void hasRead(TopicPartition partition, long offset) {
    read.merge(partition, offset, Math::max);
  }

  @Override
  public int usersShuffles() {
    return (int)
        inputPartitions.stream()
            .map(TopicPartition::topic)
            .distinct()
            .filter(topic -> scope.inputs.isEmpty() && topic.startsWith(application + "-"))
            .count();
  }

  @Override
  public Map<TopicPartition, Long> read() {
    return Map.copyOf(read);
  }

  // These ends include uncommitted records, because committed ones can lie behind an open
  // transaction, and a producer learns of its commit before the partitions do.
  @Override
  public Map<TopicPartition, Long> ends(Stage stage) {
    if (stage == Stage.READ) {
      return offsets().ends(inputPartitions, IsolationLevel.READ_UNCOMMITTED);
    }
    if (shuffleEnds == null) {
      shuffleEnds = offsets().ends(shufflePartitions, IsolationLevel.READ_UNCOMMITTED);
    }
    Map<TopicPartition, Long> ends = new HashMap<>(shuffleEnds);
    ends.keySet()
        .removeIf(partition -> partition.topic().equals(trialEvents) != (stage == Stage.ATTRIBUTE));
    return ends;
  }

  @Override
  public Map<TopicPartition, Long> readableInputEnds() {
    return offsets().ends(inputPartitions, IsolationLevel.READ_COMMITTED);
  }

  private Set<TopicPartition> assignedInputs() {
    ConsumerGroupDescription group =
        requireNonNull(
            Futures.await(
                    admin().describeConsumerGroups(List.of(application)).all(),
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

  private Offsets offsets() {
    return new Offsets(admin(), application);
  }

  private Admin admin() {
    if (admin == null) {
      admin = Admin.create(config.getAdminConfigs(application + "-input-watch"));
    }
    return admin;
  }

  @Override
  public void close() {
    // The interrupt that ends the watch would also cut the clients' closing short.
    Thread.interrupted();
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
    if (scout != null) {
      scout.close();
    }
  }
}
