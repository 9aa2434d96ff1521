package dev.credence.service;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.broker.Ports;
import dev.credence.cli.Cli;
import dev.credence.config.Settings;
import dev.credence.config.Topic;
import dev.credence.kafka.Clients;
import dev.credence.kafka.CredenceSerdes;
import dev.credence.message.Counts;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import dev.credence.streams.Credence;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerIT extends BrokerSuite {
  @Override
  String servers() {
    return Brokers.shared();
  }

  @Test
  void theDefaultRunKeepsItsDataThroughAKillAndExplainsAClashInOneLine(@TempDir Path folder) {
    try (Child first =
        Child.credence(folder, "run", "--kafka-port=0", "--http-port=0").awaitRunning()) {
      assertThat(first.output().lines()).hasSizeLessThan(8);
      assertThat(
              Cli.run(
                      "",
                      "send",
                      "config/banners.jsonl",
                      "--bootstrap-servers=" + first.printed("Kafka"))
                  .status())
          .isZero();
      String kafkaPort = first.printed("Kafka").replaceAll(".*:", "");
      String httpPort = first.printed("Dashboard").replaceAll(".*:", "");
      assertFailsWith("is in use by another Credence", folder, "run", "--kafka-port=0");
      assertFailsWith(
          "--kafka-port", folder, "run", "--data-dir=other", "--kafka-port=" + kafkaPort);
      assertFailsWith(
          "--http-port",
          folder,
          "run",
          "--data-dir=other",
          "--kafka-port=0",
          "--http-port=" + httpPort);
      assertFailsWith(
          "no Kafka broker answers",
          folder,
          "run",
          "--data-dir=other",
          "--bootstrap-servers=127.0.0.1:" + Ports.orAnyFree(0));
    }
    try (Child second =
        Child.credence(folder, "run", "--kafka-port=0", "--http-port=0").awaitRunning()) {
      String url = "--url=" + second.printed("Dashboard");
      Bed.eventually(
          () ->
              assertThat(Cli.run("", "show", "home", url).out())
                  .contains("\"successes\":30,", "\"successes\":39,"));
      assertThat(
              Cli.run("", "decide", "home", "--arms=red", url)
                  .lines()
                  .get(0)
                  .path("choice")
                  .asText())
          .isEqualTo("red");
    }
  }

  private static void assertFailsWith(String cause, Path folder, String... arguments) {
    try (Child child = Child.credence(folder, arguments)) {
      assertThat(child.awaitExit(Duration.ofSeconds(30))).isOne();
      assertThat(child.output().lines()).hasSize(2).last().asString().contains(cause);
    }
  }

  @Test
  void theDemoFindsAWinnerFiresAnAlertAndLeavesNothingBehind(@TempDir Path folder) {
    List<Path> before = demoFolders();
    try (Child demo = Child.credence(folder, "demo", "--http-port=0").awaitRunning()) {
      Bed.eventually(
          () -> assertThat(demo.output()).contains("free-shipping is the best", "is firing"));
      assertThat(demoFolders()).hasSize(before.size() + 1);
      demo.stop();
      assertThat(demo.output()).doesNotContain("Exception");
      assertThat(demoFolders()).hasSameElementsAs(before);
    }
  }

  private static List<Path> demoFolders() {
    return Stream.of(
            requireNonNull(
                FileUtils.getTempDirectory()
                    .listFiles((parent, name) -> name.startsWith("credence-demo"))))
        .map(File::toPath)
        .toList();
  }

  @Test
  void aUsersApplicationEmbedsItWithNoInterceptor(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, servers(), "")) {
      StreamsBuilder builder = new StreamsBuilder();
      Settings settings =
          Settings.parse("name: " + bed.name + "\npartitions: 2\nattribution: {window: 1s}");
      KStream<String, Event> events =
          builder.stream(
                  bed.topic(Topic.OBSERVATIONS),
                  Consumed.with(Serdes.String(), CredenceSerdes.observations()))
              .merge(
                  builder.stream(
                          bed.topic(Topic.REWARDS),
                          Consumed.with(Serdes.String(), CredenceSerdes.rewards()))
                      .mapValues(reward -> reward));
      Credence credence = Credence.addTo(builder, settings, events);
      credence.writeToTopics();
      Map<String, String> config =
          Map.of(
              "application.id",
              "host-" + bed.name,
              "bootstrap.servers",
              servers(),
              "processing.guarantee",
              "exactly_once_v2",
              "state.dir",
              folder.resolve("host").toString());
      try (KafkaStreams streams = new KafkaStreams(builder.build(), new StreamsConfig(config))) {
        streams.start();
        try (Producer<byte[], byte[]> aborting =
            bed.clients.producer(Map.of("transactional.id", bed.name))) {
          // Offsets that Streams never commits past, at the end of a partition that stays quiet.
          aborting.initTransactions();
          aborting.beginTransaction();
          IntStream.range(0, 3)
              .forEach(
                  partition ->
                      Clients.await(
                          aborting.send(
                              new ProducerRecord<>(
                                  bed.topic(Topic.OBSERVATIONS), partition, null, new byte[1])),
                          "send"));
          aborting.abortTransaction();
        }
        Instant now = Instant.now();
        bed.send(
            Observation.of("k", false).withTrialId("1").withTime(now),
            Reward.of("1").withTime(now),
            Reward.of("stray"));
        bed.awaitCounts(Map.of("k", new Counts(1, 1)));
        assertThat(credence.posteriors(streams).get("k").orElseThrow().snapshots())
            .extracting(Snapshot::successes)
            .containsExactly(1L);
        Bed.eventually(
            () ->
                assertThat(bed.read(Topic.REJECTS, Reject.class))
                    .extracting(Reject::reason)
                    .containsExactly("unmatched-reward"));
      }
    }
  }
}
