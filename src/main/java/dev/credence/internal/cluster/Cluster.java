package dev.credence.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Makes a cluster ready for a start. */
public final class Cluster {
  private static final int USUAL_REPLICAS = 3;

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
   * Checks the cluster, creates what is missing, and applies {@code from: latest}.
   *
   * @return an id of the stored state, which changes if the state is reset or the cluster is
   *     another
   */
  public String prepare(Consumer<String> notices) {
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

  private void create(List<TopicPlan.Need> needs, Consumer<String> notices) {
    int brokers =
        Futures.await(admin.describeCluster().nodes(), "cannot describe the cluster").size();
    int replicas =
        requireNonNullElse(
            settings.topics().replicationFactor(), Math.min(USUAL_REPLICAS, brokers));
    List<NewTopic> topics = new ArrayList<>();
    for (TopicPlan.Need need : needs) {
      Map<String, String> config = new HashMap<>(need.config());
      config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas >= USUAL_REPLICAS ? "2" : "1");
      topics.add(
          new NewTopic(need.topic(), settings.partitions(), (short) replicas).configs(config));
      if (!need.internal() && !settings.topics().names().containsValue(need.topic())) {
        notices.accept("The input topic " + need.topic() + " does not exist yet; creating it.");
      }
    }
    admin
        .createTopics(topics)
        .values()
        .forEach(
            (topic, result) ->
                Futures.unless(
                    TopicExistsException.class, result, "cannot create the topic " + topic));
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
