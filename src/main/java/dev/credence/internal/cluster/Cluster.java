package dev.credence.internal.cluster;

import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.UnknownMemberIdException;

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
    if (findProblems().isEmpty()) {
      return List.of();
    }
    // Another instance can create a topic, or trim a shuffle, between two of the look-ups.
    LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    return findProblems();
  }

  private List<String> findProblems() {
    Map<String, TopicDescription> existing = existing();
    List<String> topics = new ClusterCheck(settings, admin).problems(existing);
    return Stream.concat(
            new StateCheck(settings, offsets, existing).problems().stream(), topics.stream())
        .toList();
  }

  /**
   * Returns what retention has deleted of the unread input. The service reports that and goes on.
   */
  public List<String> lostInput() {
    return new StateCheck(settings, offsets, existing())
        .gaps(settings.mappingsByTopic().keySet()).stream()
            .map(gap ->
                gap.describe()
                    + ", and are missing from the counts. Keep the topic for longer than Credence may be stopped or behind")
            .toList();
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

  /** Checks the cluster, creates what is missing, and returns the positions that a start needs. */
  public Positions prepare(Consumer<String> notices) {
    if (settings.topics().create()) {
      liftSizeLimits(notices);
    }
    List<String> problems = problems();
    if (!problems.isEmpty()) {
      throw new BadSettings(problems.getFirst());
    }
    create(missing(), notices);
    // Another instance may have created some of them a moment ago.
    offsets.awaitLeaders(TopicPlan.stateTopics(settings));

    return new StartingPositions(settings, offsets, new PositionLog(settings, offsets))
        .record(StartingPositions.ofState(settings, offsets));
  }

  /** Returns for how long every changelog keeps the record of a deletion. */
  public Duration tombstoneLifetime() {
    List<ConfigResource> changelogs =
        Arrays.stream(InternalTopic.values())
            .filter(InternalTopic::isChangelog)
            .map(topic ->
                new ConfigResource(
                    ConfigResource.Type.TOPIC, TopicPlan.internalName(settings, topic)))
            .toList();
    return Duration.ofMillis(
        Futures.await(
                admin.describeConfigs(changelogs).all(), "cannot read the changelogs' settings")
            .values()
            .stream()
            .mapToLong(config ->
                Long.parseLong(config.get(TopicConfig.DELETE_RETENTION_MS_CONFIG).value()))
            .min()
            .orElseThrow());
  }

  /**
   * Removes what a killed instance left in the group, if the group is not reading exactly the
   * inputs. Its successor would otherwise take over its partitions with no rebalance, and a new
   * input would go to nobody.
   */
  public void removePredecessorIfInputsChanged(String instanceId) {
    Collection<MemberDescription> members =
        offsets.group().map(ConsumerGroupDescription::members).orElse(List.of());
    List<MemberToRemove> predecessors =
        members.stream()
            .flatMap(member -> member.groupInstanceId().stream())
            .filter(id -> id.matches(Pattern.quote(instanceId) + "-\\d+"))
            .map(MemberToRemove::new)
            .toList();
    Set<TopicPartition> assigned =
        members.stream()
            .flatMap(member -> member.assignment().topicPartitions().stream())
            .filter(partition -> !TopicPlan.shuffles(settings).contains(partition.topic()))
            .collect(Collectors.toSet());
    if (!predecessors.isEmpty()
        && !assigned.equals(offsets.partitions(settings.mappingsByTopic().keySet()))) {
      Futures.unless(
          UnknownMemberIdException.class,
          admin
              .removeMembersFromConsumerGroup(
                  settings.name(), new RemoveMembersFromConsumerGroupOptions(predecessors))
              .all(),
          "cannot remove the last run from the group");
    }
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
    for (String shuffle : TopicPlan.shuffles(settings)) {
      ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, shuffle);
      if (hasSizeLimit(topic)) {
        notices.accept(
            "Setting retention.bytes=-1 on " + topic.name() + ", whose limit could lose counts.");
        boolean allowed =
            Futures.unless(
                    ApiException.class,
                    admin
                        .incrementalAlterConfigs(Map.of(topic, List.of(unlimited)))
                        .all()
                        .thenApply(_ -> true),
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

  void create(List<TopicPlan.Need> needs, Consumer<String> notices) {
    needs.stream()
        .filter(need -> !need.internal() && !settings.topics().names().containsValue(need.topic()))
        .forEach(need ->
            notices.accept(
                "The input topic "
                    + need.topic()
                    + " does not exist yet; creating it, with no records. If its name is a typo, correct it in inputs."));
    new TopicCreator(settings, admin).create(needs, false);
    offsets.awaitLeaders(needs.stream().map(TopicPlan.Need::topic).toList());
  }

  private Map<String, TopicDescription> existing() {
    return offsets.existing(
        TopicPlan.topics(settings).stream().map(TopicPlan.Need::topic).toList());
  }
}
