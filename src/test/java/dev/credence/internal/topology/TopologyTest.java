package dev.credence.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Configuration;
import dev.credence.kafka.CredenceSerdes;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyTest {
  @Property(seed = "1", tries = 10)
  void analyzeAndTheTopologyEndWithTheSameSnapshots(@ForAll long seed) throws IOException {
    RandomGenerator random = new SplittableRandom(seed);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      Observation seen =
          Observation.of(List.of("coin", "a|b", "c").get(random.nextInt(3)), random.nextBoolean())
              .withTime(Driver.NOW.minusSeconds(random.nextInt(3000)));
      Event event =
          switch (random.nextInt(12)) {
            case 0 -> new Forget(seen.key(), random.nextBoolean() ? null : "x");
            case 1, 2, 3 -> seen.withTrialId("t" + random.nextInt(20));
            case 4, 5, 6 -> seen.withArm(random.nextBoolean() ? "x" : "y");
            default -> seen;
          };
      lines.add(new String(JsonOutput.encode(event), UTF_8));
    }
    List<JsonNode> analyzed =
        Cli.run(
                String.join("\n", lines),
                "analyze",
                "-",
                "--print=snapshots",
                "--config=config/coin.yaml")
            .lines();

    Path folder = Files.createTempDirectory("topology");
    try (Driver driver =
        new Driver(Driver.service(Configuration.load(Path.of("config/coin.yaml"))), folder)) {
      for (String line : lines) {
        driver.input("credence.observations").pipeInput(line);
        driver.driver.advanceWallClockTime(Duration.ofMillis(100));
      }
      List<JsonNode> streamed =
          driver
              .output("credence.snapshots", Serdes.String())
              .readKeyValuesToMap()
              .values()
              .stream()
              .filter(Objects::nonNull)
              .map(Cli::json)
              .toList();
      Stream.concat(analyzed.stream(), streamed.stream())
          .forEach(snapshot -> ((ObjectNode) snapshot).remove("time"));
      assertThat(streamed).containsExactlyInAnyOrderElementsOf(analyzed);
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  @Test
  void aBareValueTakesTheRecordsKeyAndADecisionKeepsItsRequestsHeaders(@TempDir Path folder) {
    try (Driver driver = new Driver(Driver.service(Configuration.defaults()), folder)) {
      driver.input("credence.observations").pipeInput("coin", "true");
      Headers headers = new RecordHeaders().add("trace", new byte[] {1}).add("empty", null);
      driver
          .input("credence.requests")
          .pipeInput(new TestRecord<>("home", "{\"arms\":[\"a\"]}", headers));
      driver
          .input("credence.requests")
          .pipeInput(
              new TestRecord<>(
                  "home", "{\"arms\":[\"a\"]}", new RecordHeaders().add("huge", new byte[70_000])));

      assertThat(
              driver.output("credence.snapshots", CredenceSerdes.snapshots()).readKeyValuesToMap())
          .containsOnlyKeys("coin");
      assertThat(
              driver.output("credence.decisions", CredenceSerdes.decisions()).readRecordsToList())
          .extracting(TestRecord::key, TestRecord::headers)
          .containsExactly(tuple("home", headers));
      assertThat(driver.output("credence.rejects", CredenceSerdes.rejects()).readValuesToList())
          .extracting(Reject::reason, Reject::topic, Reject::offset)
          .containsExactly(tuple("too-large", "credence.requests", 1L));
    }
  }

  @Test
  void aRequestThatDoesNotWaitIsAnsweredAsItIsReadFromCountsThatAreNotYetPublished(
      @TempDir Path folder) {
    Configuration settings =
        Configuration.parse("partitions: 1\nrequests: {wait: false}\nsnapshots: {interval: 1h}");
    try (Driver driver = new Driver(Driver.service(settings), folder)) {
      Headers headers = new RecordHeaders().add("trace", new byte[] {1});
      driver
          .input("credence.requests")
          .pipeInput(new TestRecord<>("new", "{\"arms\":[\"a\"]}", headers));
      driver.input("credence.requests").pipeInput("armless", "{}");
      assertThat(driver.driver.producedTopicNames()).noneMatch(topic -> topic.contains("deltas"));

      driver
          .input("credence.observations")
          .pipeInput("{\"key\":\"k\",\"arm\":\"b\",\"outcome\":true}");
      driver.input("credence.requests").pipeInput("k", "{}");

      assertThat(
              driver.output("credence.decisions", CredenceSerdes.decisions()).readRecordsToList())
          .extracting(TestRecord::key, record -> record.value().choice(), TestRecord::headers)
          .containsExactly(tuple("new", "a", headers), tuple("k", "b", new RecordHeaders()));
      assertThat(driver.output("credence.rejects", CredenceSerdes.rejects()).readValuesToList())
          .extracting(Reject::reason, Reject::topic, Reject::offset)
          .containsExactly(tuple("no-choices", "credence.requests", 1L));
    }
  }

  @Test
  void badInputAndUnmatchedRewardsAreNotQueuedAheadOfTheCounts(@TempDir Path folder) {
    try (Driver driver = new Driver(Driver.service(Configuration.defaults()), folder)) {
      driver.input("credence.observations").pipeInput("{");
      driver.input("credence.rewards").pipeInput("{\"trialId\":1}");
      driver.driver.advanceWallClockTime(Duration.ofHours(2));
      assertThat(driver.output("credence.rejects", CredenceSerdes.rejects()).readValuesToList())
          .extracting(Reject::reason)
          .containsExactly("bad-json", "unmatched-reward");
      assertThat(driver.driver.producedTopicNames())
          .anyMatch(topic -> topic.contains("sightings"))
          .noneMatch(topic -> topic.contains("deltas"));
    }
  }
}
