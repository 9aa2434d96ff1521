package dev.credence.internal.cluster;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.progress.OffsetSource;
import dev.credence.internal.progress.RequestClock;
import dev.credence.internal.progress.Stage;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.TopicDescription;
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
   * @param isLeftOut says of an input that it is not to be waited for at present
   */
  public record Scope(String prefix, Set<String> inputs, Predicate<String> isLeftOut) {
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
  private long partitionsFoundAt = -PARTITIONS_KEPT_MILLIS;

  private boolean inputIsMissing;
  private Map<TopicPartition, Long> committed = Map.of();

  /**
   * Where the next record lies, for the partitions whose committed offsets are followed by a gap.
   */
  private final Map<TopicPartition, Long> pastGaps = new HashMap<>();

  /** The topics that a user's application has been seen to read. */
  private final Set<String> assignedTopics = new HashSet<>();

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
    if (inputIsMissing || RequestClock.now() - partitionsFoundAt > PARTITIONS_KEPT_MILLIS) {
      shufflePartitions = offsets().partitions(shuffles);
      Set<String> inputs = scope.inputs.isEmpty() ? assignedInputs() : scope.inputs;
      Map<String, TopicDescription> existing = offsets().existing(inputs);
      inputPartitions = Offsets.idsByPartition(existing.values()).keySet();
      inputIsMissing = existing.size() < inputs.size();
      partitionsFoundAt = RequestClock.now();
    }
  }

  @Override
  public void refresh() {
    // An offset goes back when its topic is deleted and made again, so none is remembered.
    Map<TopicPartition, Long> before = committed;
    committed = offsets().committed();
    pastGaps
        .keySet()
        .removeIf(partition -> !Objects.equals(before.get(partition), committed.get(partition)));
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
      properties.putAll(Clients.IMPATIENT);
      scout =
          new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
    Set<TopicPartition> present = new HashSet<>(partitions);
    present.removeIf(partition ->
        !inputPartitions.contains(partition) && !shufflePartitions.contains(partition));
    if (present.isEmpty()) {
      return;
    }
    scout.assign(present);
    Map<TopicPartition, Long> read = read();
    for (TopicPartition partition : present) {
      scout.seek(partition, read.getOrDefault(partition, 0L));
    }
    ConsumerRecords<byte[], byte[]> found = scout.poll(Duration.ofMillis(100));
    for (TopicPartition partition : present) {
      pastGaps.put(
          partition,
          found.records(partition).isEmpty()
              ? scout.position(partition)
              : found.records(partition).getFirst().offset());
    }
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
  public long committed(TopicPartition partition) {
    return committed.getOrDefault(partition, 0L);
  }

  @Override
  public Map<TopicPartition, Long> read() {
    Map<TopicPartition, Long> read = new HashMap<>(committed);
    read.putAll(pastGaps);
    return read;
  }

  // These ends include uncommitted records, because committed ones can lie behind an open
  // transaction, and a producer learns of its commit before the partitions do.
  @Override
  public Map<TopicPartition, Long> ends(Stage stage) {
    if (stage == Stage.READ) {
      return inputEnds(IsolationLevel.READ_UNCOMMITTED);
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
    return inputEnds(IsolationLevel.READ_COMMITTED);
  }

  private Map<TopicPartition, Long> inputEnds(IsolationLevel isolation) {
    return offsets()
        .ends(
            inputPartitions.stream()
                .filter(partition -> !scope.isLeftOut.test(partition.topic()))
                .collect(Collectors.toSet()),
            isolation);
  }

  private Set<String> assignedInputs() {
    ConsumerGroupDescription group = offsets().group().orElseThrow();
    if (group.groupState() != GroupState.STABLE) {
      throw new ClusterProblem("the group is rebalancing");
    }
    // A topic stays among them, since a partition that is moving belongs to no member.
    group.members().stream()
        .flatMap(member -> member.assignment().topicPartitions().stream())
        .map(TopicPartition::topic)
        .filter(topic -> !shuffles.contains(topic))
        .forEach(assignedTopics::add);
    return assignedTopics;
  }

  private Offsets offsets() {
    return new Offsets(admin(), application);
  }

  private Admin admin() {
    if (admin == null) {
      Map<String, Object> properties = config.getAdminConfigs(application + "-input-watch");
      // A look-up in a topic that has just been deleted is retried until it times out.
      properties.putAll(Clients.IMPATIENT);
      admin = Admin.create(properties);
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
