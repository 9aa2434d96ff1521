package dev.credence.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Configuration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Creates the planned topics. Managed clusters forbid some of the settings that only save disk or
 * that they set themselves, and differ in which. So a topic that is refused is asked for again with
 * fewer of those. The settings that protect the counts are never given up.
 */
record TopicCreator(Configuration settings, Admin admin) {
  private static final int USUAL_REPLICAS = 3;

  /** Confluent Cloud allows no smaller segments. */
  private static final String LARGER_SEGMENT_BYTES = String.valueOf(50 << 20);

  /** Each attempt makes one more of these changes to a topic's settings. */
  private static final List<Consumer<Map<String, String>>> CONCESSIONS =
      List.of(
          config -> {},
          config -> config.replace(TopicConfig.SEGMENT_BYTES_CONFIG, LARGER_SEGMENT_BYTES),
          config -> config.remove(TopicConfig.SEGMENT_BYTES_CONFIG),
          config -> config.remove(TopicConfig.SEGMENT_MS_CONFIG),
          config -> config.remove(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG));

  /**
   * Throws {@link ClusterProblem} for a topic that cannot be made. A dry run only asks whether it
   * could.
   */
  void create(List<TopicPlan.Need> needs, boolean dryRun) {
    if (needs.isEmpty()) {
      return;
    }
    int replicas =
        requireNonNullElseGet(
            settings.topics().replicationFactor(), () -> Math.min(USUAL_REPLICAS, brokers()));
    List<TopicPlan.Need> left = needs;
    for (int attempt = 1; !left.isEmpty(); attempt++) {
      List<Consumer<Map<String, String>>> concessions = CONCESSIONS.subList(0, attempt);
      List<NewTopic> topics =
          left.stream().map(need -> newTopic(need, replicas, concessions)).toList();
      Map<String, KafkaFuture<Void>> results =
          admin.createTopics(topics, new CreateTopicsOptions().validateOnly(dryRun)).values();
      boolean canConcede = attempt < CONCESSIONS.size();
      left =
          left.stream()
              .filter(need ->
                  !succeeds(need.topic(), requireNonNull(results.get(need.topic())), canConcede))
              .toList();
    }
  }

  private NewTopic newTopic(
      TopicPlan.Need need, int replicas, List<Consumer<Map<String, String>>> concessions) {
    Map<String, String> config = new HashMap<>(need.config());
    config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas >= USUAL_REPLICAS ? "2" : "1");
    concessions.forEach(concession -> concession.accept(config));
    if (need.internal()) {
      config.putAll(settings.internalTopicConfig());
    }
    return new NewTopic(need.topic(), need.partitions(), (short) replicas).configs(config);
  }

  private static boolean succeeds(String topic, Future<Void> result, boolean canConcede) {
    try {
      Futures.unless(TopicExistsException.class, result, "cannot create the topic " + topic);
      return true;
    } catch (ClusterProblem e) {
      if (canConcede
          && (e.getCause() instanceof PolicyViolationException
              || e.getCause() instanceof InvalidConfigurationException
              || e.getCause() instanceof InvalidRequestException)) {
        return false;
      }
      throw e;
    }
  }

  /**
   * Counts the brokers that are down too, or topics made during an outage would lack replicas for
   * good.
   */
  private int brokers() {
    String doing = "cannot describe the cluster";
    // Brokers before Kafka 4.0 can list only those that are up.
    return Futures.unless(
            UnsupportedVersionException.class,
            admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true)).nodes(),
            doing)
        .orElseGet(() -> Futures.await(admin.describeCluster().nodes(), doing))
        .size();
  }
}
