package dev.credence.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.credence.Schemas;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.internal.state.Study;
import dev.credence.message.ArmChange;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyDescription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files in {@code topology/} say what the code really does. */
class ContractTest {
  private static final Topology TOPOLOGY = Driver.service(Configuration.defaults()).build();

  @Test
  void theDescriptionIsCurrent() throws IOException {
    assertThat(Files.readString(Path.of("topology/description.txt")))
        .as("write it again with: bin/credence check --topology > topology/description.txt")
        .isEqualTo(Cli.run("", "check", "--topology").out());
  }

  @Test
  void theDiagramHasEveryEdgeAndNoOther() throws IOException {
    Set<String> edges = new TreeSet<>();
    for (TopologyDescription.Subtopology part : TOPOLOGY.describe().subtopologies()) {
      String stage =
          part.nodes().stream()
              .map(TopologyDescription.Node::name)
              .filter(Set.of("read", "attribute", "update")::contains)
              .findFirst()
              .orElseThrow();
      for (TopologyDescription.Node node : part.nodes()) {
        if (node instanceof TopologyDescription.Source source) {
          source.topicSet().forEach(topic -> edges.add(topic + " --> " + stage));
        } else if (node instanceof TopologyDescription.Sink sink) {
          edges.add(stage + " --> " + sink.topic());
        } else if (node instanceof TopologyDescription.Processor processor) {
          processor
              .stores()
              .forEach(store -> edges.add(stage + " -.- " + store + "[(" + store + ")]"));
        }
      }
    }
    assertThat(
            Files.readAllLines(Path.of("topology/README.md")).stream()
                .map(String::strip)
                .filter(line -> line.matches(".* -(->|\\.-) .*")))
        .containsExactlyInAnyOrderElementsOf(edges);
  }

  @Test
  void everyChannelCarriesWhatItsSchemaSaysAndEveryFieldIsDescribed(@TempDir Path folder)
      throws IOException {
    Study clicks = new Study(1);
    clicks.show("ad", 0.5, 400, Driver.NOW.minusSeconds(600), Driver.NOW, random -> 1, Driver.NOW);
    Map<Topic, List<Event>> inputs =
        Map.of(
            Topic.OBSERVATIONS,
            with(
                clicks,
                Observation.class,
                Observation.counted("plant-a", 15, 1000)
                    .withArm("x")
                    .withTime(Driver.NOW.minusSeconds(3600)),
                Observation.counted("plant-a", 90, 1000).withArm("x"),
                Observation.of("home", false).withArm("a").withTrialId("1").withTime(Driver.NOW),
                Observation.counted("plant-b", 0, 100_000),
                Observation.counted("home", 50, 1000).withArm("b"),
                ArmChange.of("home", "c").withPaused(true).withPayoff(2).withShare(0.1),
                Observation.counted("done", 900, 1000).withArm("a"),
                Observation.counted("done", 100, 1000).withArm("b"),
                Observation.of("k", true).retracted(),
                new Forget("k", null)),
            Topic.REWARDS,
            with(clicks, Reward.class, new Reward("1", "home", "a", Driver.NOW)),
            Topic.REQUESTS,
            List.of(
                new Request("home", "r", List.of("a"), "user", true),
                Request.of("nothing"),
                Request.of("home").withCount(2).excluding(List.of("z")),
                Request.of("home").explained(),
                Request.of("plant-b").withId("4").explained()));
    Configuration settings =
        Configuration.parse(
            Files.readString(Path.of("config/defects.yaml"))
                    .replace("skip-lot,", "skip-lot, value: 1,")
                + "  - {match: ad, prior: learned}");
    JsonNode api = new YAMLMapper().readTree(new File("topology/asyncapi.yaml"));
    assertThat(api.path("channels")).hasSize(Topic.values().length);

    try (Driver driver = new Driver(Driver.service(settings), folder)) {
      for (Topic topic : Topic.values()) {
        JsonNode channel = api.path("channels").path(topic.label());
        JsonNode schema =
            Cli.json(Files.readString(Path.of("topology", channel.findValue("$ref").asText())));
        String address = channel.path("address").asText();
        List<String> sent =
            inputs.getOrDefault(topic, List.of()).stream()
                .map(event -> new String(JsonOutput.encode(event), UTF_8))
                .toList();
        sent.forEach(value -> driver.input(address).pipeInput(value));
        driver.driver.advanceWallClockTime(Duration.ofSeconds(1));
        List<JsonNode> values =
            sent.isEmpty() ? driver.json(address) : sent.stream().map(Cli::json).toList();

        assertThat(values)
            .as(address)
            .isNotEmpty()
            .allSatisfy(value -> Schemas.assertValid(value, schema));
        Set<String> fields =
            values.stream()
                .flatMap(JsonNode::propertyStream)
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(HashSet::new));
        fields.addAll(topic == Topic.OBSERVATIONS ? Set.of("failures") : Set.of());
        assertThat(schema.findValue("properties").propertyStream().map(Map.Entry::getKey))
            .as(address)
            .containsExactlyInAnyOrderElementsOf(fields);
        assertThat(
                api.path("operations")
                    .valueStream()
                    .filter(operation ->
                        operation.at("/channel/$ref").asText().endsWith(topic.label())))
            .singleElement()
            .satisfies(operation ->
                assertThat(operation.path("action").asText())
                    .isEqualTo(sent.isEmpty() ? "send" : "receive"));
      }
    }
  }

  private static List<Event> with(Study study, Class<? extends Event> kind, Event... others) {
    return Stream.concat(Stream.of(others), study.events.stream().filter(kind::isInstance))
        .toList();
  }

  @Test
  void theRejectsSchemaListsEveryReason() {
    assertThat(
            Schemas.of("reject").at("/properties/reason/enum").valueStream().map(JsonNode::asText))
        .isEqualTo(Arrays.stream(Reason.values()).map(Reason::code).toList());
  }
}
