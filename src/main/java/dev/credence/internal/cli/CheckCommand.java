package dev.credence.internal.cli;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.cluster.Cluster;
import dev.credence.internal.cluster.TopicPlan;
import dev.credence.internal.options.ClusterOptions;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.terminal.Terminal;
import dev.credence.internal.terminal.TextTable;
import dev.credence.internal.topology.CredenceTopology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.StreamsBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Validate the settings, and show or verify what they need.")
final class CheckCommand implements Callable<Integer> {
  private static final int MOST_SAMPLED = 10_000;

  @Option(names = "--topology", description = "Describe the Kafka Streams topology.")
  private boolean topology;

  @Option(names = "--topics", description = "List every topic and ACL that is needed.")
  private boolean topics;

  @Option(names = "--cluster", description = "Verify the topics and ACLs on the cluster.")
  private boolean verify;

  @Option(
      names = "--sample",
      arity = "0..1",
      fallbackValue = "10",
      paramLabel = "N",
      description = "Show what each input's last N records become (default: 10).")
  private @Nullable Integer sample;

  @Mixin private ClusterOptions cluster;

  private final Terminal terminal;

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Configuration settings = cluster.load();
    terminal.say("The settings are valid.");
    if (topology) {
      StreamsBuilder builder = new StreamsBuilder();
      CredenceTopology.service(builder, settings, _ -> false);
      builder
          .build()
          .describe()
          .toString()
          .strip()
          .lines()
          .map(String::stripTrailing)
          .forEach(terminal::print);
    }
    if (topics) {
      printNeeds(settings);
    }
    terminal.flush();
    if (sample != null) {
      if (sample < 1 || sample > MOST_SAMPLED) {
        throw new IllegalArgumentException("--sample takes a number from 1 to " + MOST_SAMPLED);
      }
      new Sampler(settings, sample, terminal).run();
    }
    return verify ? verify(settings) : 0;
  }

  private void printNeeds(Configuration settings) {
    new TextTable<TopicPlan.Need>()
        .left("topic", TopicPlan.Need::topic)
        .left("partitions", need -> need.internal() ? String.valueOf(need.partitions()) : "any")
        .left(
            "settings",
            need ->
                need.config().entrySet().stream()
                    .map(Object::toString)
                    .collect(Collectors.joining(" ")))
        .print(TopicPlan.topics(settings), terminal);
    terminal.print("");
    new TextTable<TopicPlan.Permission>()
        .left("resource", permission -> permission.resource().resourceType().name())
        .left("pattern", permission -> permission.resource().patternType().name())
        .left("name", permission -> permission.resource().name())
        .left(
            "allow",
            permission ->
                permission.operations().stream().map(Enum::name).collect(Collectors.joining(",")))
        .print(TopicPlan.permissions(settings), terminal);
  }

  private int verify(Configuration settings) {
    Clients clients = new Clients(settings);
    try (Admin admin = clients.connect()) {
      Cluster found = new Cluster(settings, admin);
      List<String> problems = new ArrayList<>(found.problems());
      problems.addAll(found.lostInput());
      problems.forEach(problem -> terminal.say("credence: " + problem));
      if (!problems.isEmpty()) {
        return 1;
      }
      found.tryCreating();
      found
          .missing()
          .forEach(need -> terminal.say("The first start will create " + need.topic() + "."));
    }
    try (Producer<byte[], byte[]> producer =
        clients.producer(
            Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, settings.name() + "-check"))) {
      producer.initTransactions();
    } catch (KafkaException e) {
      throw new ClusterProblem(
          "cannot use transactional ids that start with " + settings.name() + "-", e);
    }
    terminal.say("The cluster at " + clients.servers() + " is ready for Credence.");
    return 0;
  }
}
