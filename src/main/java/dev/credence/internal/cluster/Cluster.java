package dev.credence.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Input;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Makes a cluster ready for a start. */
public final class Cluster {

  private final Configuration settings;
  private final Admin admin;
  private final Offsets offsets;

  /** The caller keeps the admin client, and closes it. */
  public Cluster(Configuration settings, Admin admin) {
    this.settings = settings;
    this.admin = admin;
    offsets = new Offsets(admin, settings.name());
  }

  /** Returns what would stop the service, or endanger its counts. It changes nothing. */
  public List<String> problems() {
    return new ClusterCheck(settings, admin, offsets).problems(existing());
  }

  /** Returns the planned topics that do not exist. */
  public List<TopicPlan.Need> missing() {
    Set<String> existing = existing().keySet();
    return TopicPlan.topics(settings).stream()
        .filter(need -> !existing.contains(need.topic()))
        .toList();
  }

  /**
   * Throws {@link ClusterProblem} if the cluster would not create the missing topics. It changes
   * nothing.
   */
  public void tryCreating() {
    new TopicCreator(settings, admin).create(missing(), true);
  }

  /**
   * Checks the cluster, creates what is missing, and applies {@code from: latest}.
   *
   * @return an id of the stored state, which changes if the state is reset or the cluster is
   *     another
   */
  public String prepare(Consumer<String> notices) {
    if (settings.topics().create()) {
      liftSizeLimits(notices);
    }
    List<String> problems = problems();
    if (!problems.isEmpty()) {
      throw new BadSettings(problems.get(0));
    }
    create(missing(), notices);
    // Kafka's own "latest" would also skip whatever arrives before the first commit.
    Set<String> fromLatest =
        settings.inputs().stream()
            .filter(Input::fromLatest)
            .map(Input::topic)
            .collect(Collectors.toSet());
    offsets.committed().keySet().forEach(partition -> fromLatest.remove(partition.topic()));
    if (!fromLatest.isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> ends = new HashMap<>();
      offsets
          .ends(offsets.partitions(fromLatest), IsolationLevel.READ_COMMITTED)
          .forEach((partition, end) -> ends.put(partition, new OffsetAndMetadata(end)));
      Futures.await(
          admin.alterConsumerGroupOffsets(settings.name(), ends).all(),
          "a new input with from: latest needs all other instances to be stopped");
    }
    return requireNonNull(
            existing().get(TopicPlan.internalName(settings, InternalTopic.POSTERIORS)))
        .topicId()
        .toString();
  }

  /**
   * The first release let the shuffles inherit the broker's limit on a topic's size, under which
   * Kafka deletes deltas that are still unread. If this may not be changed, the check says what to
   * do.
   */
  private void liftSizeLimits(Consumer<String> notices) {
    AlterConfigOp unlimited =
        new AlterConfigOp(
            new ConfigEntry(TopicConfig.RETENTION_BYTES_CONFIG, "-1"), AlterConfigOp.OpType.SET);
    for (InternalTopic shuffle : List.of(InternalTopic.DELTAS, InternalTopic.TRIAL_EVENTS)) {
      ConfigResource topic =
          new ConfigResource(ConfigResource.Type.TOPIC, TopicPlan.internalName(settings, shuffle));
      if (hasSizeLimit(topic)) {
        notices.accept(
            "Setting retention.bytes=-1 on " + topic.name() + ", whose limit could lose counts.");
        boolean allowed =
            Futures.unless(
                    ApiException.class,
                    admin
                        .incrementalAlterConfigs(Map.of(topic, List.of(unlimited)))
                        .all()
                        .thenApply(done -> true),
                    "cannot change " + topic.name())
                .isPresent();
        // The brokers learn of the change a moment after the controller has made it.
        for (int tries = 0; allowed && tries < 50 && hasSizeLimit(topic); tries++) {
          LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
      }
    }
  }

  private boolean hasSizeLimit(ConfigResource topic) {
    return Futures.unless(
            ApiException.class,
            admin.describeConfigs(List.of(topic)).all(),
            "cannot describe " + topic.name())
        .map(configs -> configs.get(topic))
        .map(config -> config.get(TopicConfig.RETENTION_BYTES_CONFIG))
        .filter(limit -> !"-1".equals(limit.value()))
        .isPresent();
  }

  private void create(List<TopicPlan.Need> needs, Consumer<String> notices) {
    needs.stream()
        .filter(need -> !need.internal() && !settings.topics().names().containsValue(need.topic()))
        .forEach(
            need ->
                notices.accept(
                    "The input topic " + need.topic() + " does not exist yet; creating it."));
    new TopicCreator(settings, admin).create(needs, false);
    offsets.awaitLeaders(needs.stream().map(TopicPlan.Need::topic).toList());
  }

  private Map<String, TopicDescription> existing() {
    Map<String, TopicDescription> existing = new HashMap<>();
    List<String> names = TopicPlan.topics(settings).stream().map(TopicPlan.Need::topic).toList();
    admin
        .describeTopics(names, new DescribeTopicsOptions().includeAuthorizedOperations(true))
        .topicNameValues()
        .forEach(
            (name, result) ->
                Futures.unless(
                        UnknownTopicOrPartitionException.class,
                        result,
                        "cannot describe the topic " + name)
                    .ifPresent(topic -> existing.put(name, topic)));
    return existing;
  }
}
