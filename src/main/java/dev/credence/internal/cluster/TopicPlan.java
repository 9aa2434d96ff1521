package dev.credence.internal.cluster;

import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Input;
import dev.credence.internal.settings.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Every topic and permission that the service needs. */
public final class TopicPlan {
  /** Kafka never compacts or trims the segment being written, which by default grows to 1 GiB. */
  static final String SEGMENT_BYTES = String.valueOf(16 * 1024 * 1024);

  static final String SEGMENT_MILLIS = String.valueOf(Duration.ofMinutes(2).toMillis());

  static final Map<String, String> COMPACTED =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          "compact",
          TopicConfig.SEGMENT_BYTES_CONFIG,
          SEGMENT_BYTES,
          TopicConfig.SEGMENT_MS_CONFIG,
          SEGMENT_MILLIS);

  /**
   * One topic.
   *
   * @param internal whether only Credence uses it; such a topic must have exactly these partitions
   * @param operations what the service's principal must be allowed to do with it
   */
  public record Need(
      String topic,
      boolean internal,
      int partitions,
      Map<String, String> config,
      Set<AclOperation> operations) {}

  /** One permission for the service's principal. */
  public record Permission(ResourcePattern resource, Set<AclOperation> operations) {}

  private TopicPlan() {}

  /** Returns Credence's own topics, then the users' inputs, then the internal topics. */
  public static List<Need> topics(Configuration settings) {
    Map<String, Need> needs = new LinkedHashMap<>();
    for (Topic topic : Topic.values()) {
      // HTTP and `send` write the inputs; the dashboard and `tail` read the outputs.
      Map<String, String> config = topic.isCompacted() ? COMPACTED : Map.of();
      needs.put(
          settings.topic(topic),
          need(settings, settings.topic(topic), false, config, EnumSet.of(AclOperation.WRITE)));
    }
    for (Input input : settings.inputs()) {
      needs.putIfAbsent(
          input.topic(),
          new Need(
              input.topic(),
              false,
              settings.partitions(),
              Map.of(),
              EnumSet.of(AclOperation.READ)));
    }
    for (InternalTopic topic : InternalTopic.values()) {
      String name = internalName(settings, topic);
      // Streams deletes a shuffle's records once they are committed.
      Set<AclOperation> more =
          topic.isChangelog()
              ? EnumSet.of(AclOperation.WRITE)
              : EnumSet.of(AclOperation.WRITE, AclOperation.DELETE);
      needs.put(name, need(settings, name, true, topic.config(), more));
    }
    String positions = PositionLog.topic(settings);
    needs.put(
        positions, need(settings, positions, true, COMPACTED, EnumSet.of(AclOperation.WRITE)));
    return List.copyOf(needs.values());
  }

  private static Need need(
      Configuration settings,
      String topic,
      boolean internal,
      Map<String, String> config,
      Set<AclOperation> operations) {
    operations.add(AclOperation.READ);
    if (!config.isEmpty()) {
      operations.add(AclOperation.DESCRIBE_CONFIGS);
    }
    if (settings.topics().create()) {
      operations.add(AclOperation.CREATE);
    }
    Map<String, String> planned = new TreeMap<>(config);
    if (internal) {
      planned.putAll(settings.internalTopicConfig());
    }
    int partitions =
        topic.equals(PositionLog.topic(settings)) ? PositionLog.PARTITIONS : settings.partitions();
    return new Need(topic, internal, partitions, planned, operations);
  }

  /** Returns the name of one of the service's internal topics. */
  public static String internalName(Configuration settings, InternalTopic topic) {
    return topic.topic(settings.name() + "-");
  }

  /** Returns the names of the changelogs and the shuffles, which together hold the counts. */
  public static List<String> stateTopics(Configuration settings) {
    return Arrays.stream(InternalTopic.values())
        .map(topic -> internalName(settings, topic))
        .toList();
  }

  /** Returns the names of the shuffles. */
  public static List<String> shuffles(Configuration settings) {
    return Stream.of(InternalTopic.DELTAS, InternalTopic.TRIAL_EVENTS)
        .map(topic -> internalName(settings, topic))
        .toList();
  }

  /** Returns the ACLs for the topics, the groups and the transactions. */
  public static List<Permission> permissions(Configuration settings) {
    List<Permission> permissions = new ArrayList<>();
    for (Need need : topics(settings)) {
      permissions.add(
          new Permission(
              new ResourcePattern(ResourceType.TOPIC, need.topic, PatternType.LITERAL),
              need.operations));
    }
    List<String> groups =
        settings.webhook() == null
            ? List.of(settings.name())
            : List.of(settings.name(), settings.webhookGroup());
    for (String group : groups) {
      permissions.add(
          new Permission(
              new ResourcePattern(ResourceType.GROUP, group, PatternType.LITERAL),
              Set.of(AclOperation.READ)));
    }
    permissions.add(
        new Permission(
            new ResourcePattern(
                ResourceType.TRANSACTIONAL_ID, settings.name() + "-", PatternType.PREFIXED),
            Set.of(AclOperation.WRITE)));
    return permissions;
  }
}
