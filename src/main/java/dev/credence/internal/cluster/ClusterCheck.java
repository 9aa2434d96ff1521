package dev.credence.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** Compares a cluster with the {@link TopicPlan}. */
record ClusterCheck(Configuration settings, Admin admin) {
  private static final int LARGEST_RECORD = 1_000_000;

  List<String> problems(Map<String, TopicDescription> existing) {
    List<String> problems = new ArrayList<>();
    for (TopicPlan.Need need : TopicPlan.topics(settings)) {
      TopicDescription topic = existing.get(need.topic());
      if (topic != null) {
        checkTopic(need, topic, problems);
      } else if (!settings.topics().create()) {
        problems.add(
            "the topic "
                + need.topic()
                + " does not exist, and topics.create is false; `credence check --topics` says how to make it");
      }
    }
    checkConfigs(
        TopicPlan.topics(settings).stream()
            .filter(need -> existing.containsKey(need.topic()) && !need.config().isEmpty())
            .toList(),
        problems);
    return problems;
  }

  private void checkTopic(TopicPlan.Need need, TopicDescription topic, List<String> problems) {
    int partitions = topic.partitions().size();
    if (need.topic().equals(PositionLog.topic(settings))) {
      if (partitions < need.partitions()) {
        problems.add(PositionLog.tooFewPartitions(settings));
      }
    } else if (need.internal() && partitions != need.partitions()) {
      problems.add(
          "partitions is %d, but %s has %d, and keys cannot move between partitions: set partitions: %d, or start again with `credence reset`"
              .formatted(settings.partitions(), need.topic(), partitions, partitions));
    }
    Set<AclOperation> lacking = EnumSet.copyOf(need.operations());
    lacking.remove(AclOperation.CREATE);
    lacking.removeAll(requireNonNullElse(topic.authorizedOperations(), need.operations()));
    // Only HTTP, the dashboard and the commands need to write an input or read an output.
    boolean read = need.internal() || settings.mappingsByTopic().containsKey(need.topic());
    boolean posted =
        settings.webhook() != null && need.topic().equals(settings.topic(Topic.ALERTS));
    lacking.removeIf(operation ->
        !need.internal()
            && !posted
            && operation == (read ? AclOperation.WRITE : AclOperation.READ));
    if (!lacking.isEmpty()) {
      problems.add("the topic " + need.topic() + " needs the ACLs " + lacking);
    }
  }

  private void checkConfigs(List<TopicPlan.Need> needs, List<String> problems) {
    Function<TopicPlan.Need, ConfigResource> resource =
        need -> new ConfigResource(ConfigResource.Type.TOPIC, need.topic());
    Map<ConfigResource, Config> configs =
        Futures.await(
            admin.describeConfigs(needs.stream().map(resource).toList()).all(),
            "cannot read the topics' settings; `credence check --topics` lists the ACLs");
    for (TopicPlan.Need need : needs) {
      Config actual = requireNonNull(configs.get(resource.apply(need)));
      for (String name :
          List.of(
              TopicConfig.CLEANUP_POLICY_CONFIG,
              TopicConfig.RETENTION_MS_CONFIG,
              TopicConfig.RETENTION_BYTES_CONFIG)) {
        String wanted = need.config().get(name);
        if (need.internal() && wanted != null && !wanted.equals(actual.get(name).value())) {
          problems.add(
              "the topic %s has %s=%s, which could lose counts: set it to %s"
                  .formatted(need.topic(), name, actual.get(name).value(), wanted));
        }
      }
      if (Long.parseLong(actual.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value())
          < LARGEST_RECORD) {
        problems.add(
            "the topic " + need.topic() + " needs max.message.bytes of at least " + LARGEST_RECORD);
      }
    }
  }
}
