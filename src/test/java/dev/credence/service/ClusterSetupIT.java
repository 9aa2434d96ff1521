package dev.credence.service;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.broker.Ports;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.client.Futures;
import dev.credence.internal.cluster.Cluster;
import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.settings.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clusters that are managed, damaged or not yet up when Credence starts. */
class ClusterSetupIT {
  /** The broker's policy. Each application's name says which service's limits it meets. */
  public static final class ManagedLimits implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata topic) {
      Set<String> given = topic.configs().keySet();
      boolean refused =
          switch (topic.topic().replaceAll("[.-].*", "")) {
            case "confluent" ->
                Long.parseLong(topic.configs().getOrDefault("segment.bytes", "52428800"))
                    < 52_428_800;
            case "express" -> given.contains("segment.bytes");
            case "serverless" ->
                !Collections.disjoint(
                    given, Set.of("segment.bytes", "segment.ms", "min.insync.replicas"));
            case "closed" -> true;
            default -> false;
          };
      if (refused) {
        throw new PolicyViolationException("this cluster does not allow " + new TreeSet<>(given));
      }
    }

    @Override
    public void configure(Map<String, ?> config) {}

    @Override
    public void close() {}
  }

  private static String config(Admin admin, String topic, String name) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return requireNonNull(
            Futures.await(admin.describeConfigs(List.of(resource)).all(), "describe").get(resource))
        .get(name)
        .value();
  }

  @Test
  void itWaitsForAManagedClusterAndKeepsToItsLimitsWithNoSettings(@TempDir Path folder)
      throws IOException {
    int port = Ports.orAnyFree(0);
    String servers = "--bootstrap-servers=127.0.0.1:" + port;
    Files.writeString(
        folder.resolve("serverless.yaml"),
        "name: serverless\nkafka: {topic.compression.type: lz4}");
    try (Child instance =
        Child.credence(folder, "run", "--http-port=0", "--config=serverless.yaml", servers)) {
      Bed.eventually(() -> assertThat(instance.output()).contains("waiting for one"));
      try (Child broker =
              Brokers.separate(
                      folder,
                      "broker",
                      port,
                      "create.topic.policy.class.name=" + ManagedLimits.class.getName(),
                      "log.retention.bytes=1000000")
                  .awaitRunning();
          Admin admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + port))) {
        Api api = new Api(instance.awaitRunning());
        api.call("POST", "/v1/observations", "{\"key\":1,\"outcome\":1}");
        Bed.eventually(() -> assertThat(api.json("/v1/keys").path("keys")).hasSize(1));
        assertThat(config(admin, "serverless-deltas-repartition", "retention.bytes"))
            .isEqualTo("-1");
        assertThat(config(admin, "serverless-posteriors-changelog", "cleanup.policy"))
            .isEqualTo("compact");
        assertThat(config(admin, "serverless-posteriors-changelog", "compression.type"))
            .isEqualTo("lz4");

        for (String name : List.of("confluent", "express", "closed")) {
          Path file = Files.writeString(folder.resolve(name + ".yaml"), "name: " + name);
          assertThat(Cli.run("", "check", "--cluster", "--config=" + file, servers).err())
              .contains(name.equals("closed") ? "this cluster does not allow" : "is ready");
        }
        assertThat(Futures.await(admin.listTopics().names(), "list"))
            .allMatch(topic -> topic.startsWith("serverless"));
        new Cluster(
                Configuration.parse("name: confluent").withBootstrapServers("127.0.0.1:" + port),
                admin)
            .prepare(notice -> {});
        assertThat(config(admin, "confluent-trials-changelog", "segment.bytes"))
            .isEqualTo("52428800");
      }
    }
  }

  @Test
  void aLimitOnAShufflesSizeIsReportedAndThenLifted(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      ConfigResource shuffle =
          new ConfigResource(ConfigResource.Type.TOPIC, InternalTopic.DELTAS.topic(bed.name + "-"));
      AlterConfigOp limit =
          new AlterConfigOp(
              new ConfigEntry("retention.bytes", "1000000"), AlterConfigOp.OpType.SET);
      Futures.await(
          bed.admin.incrementalAlterConfigs(Map.of(shuffle, List.of(limit))).all(), "alter");
      Bed.eventually(() ->
          assertThat(bed.cli("", "check", "--cluster").err())
              .contains("retention.bytes=1000000, which could lose counts: set it to -1"));
      assertThat(bed.start("one").output()).contains("Setting retention.bytes=-1");
      assertThat(config(bed.admin, shuffle.name(), "retention.bytes")).isEqualTo("-1");
    }
  }
}
