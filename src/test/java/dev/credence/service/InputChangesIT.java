package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.broker.EmbeddedBroker;
import dev.credence.internal.broker.Ports;
import dev.credence.internal.cli.Main;
import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Inputs come and go while Credence runs, and what does not move is reported. */
@Tag("long")
class InputChangesIT {
  private static final String WITH_EXTRA = "inputs: [{topic: NAME-extra}]";

  /** Kafka's producers would otherwise make a deleted input again before the test does. */
  private static EmbeddedBroker brokerThatCreatesNoTopics(Path folder) {
    return EmbeddedBroker.start(
        folder.resolve("broker"), 0, Map.of("auto.create.topics.enable", "false"));
  }

  private static String hits(int count) {
    return "{\"key\":\"k\",\"arm\":\"a\",\"successes\":%d,\"trials\":%<d}".formatted(count);
  }

  private static void assertADecisionSees(Bed bed, double hits) {
    assertThat(bed.decide("k")).isCloseTo((hits + 1) / (hits + 2), within(1e-4));
  }

  @Test
  void anInputIsAddedBetweenAKillAndARestartOnTheSamePort(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "partitions: 1")) {
      bed.httpPort = Ports.orAnyFree(0);
      bed.createTopic(bed.name + "-extra", 1, Map.of());
      bed.sendTo(bed.name + "-extra", 0, hits(5));
      bed.start("one").kill();
      bed.configure("partitions: 1\n" + WITH_EXTRA);
      try (Child instance = bed.start("one")) {
        assertADecisionSees(bed, 5);
      }
      bed.configure("partitions: 1");
      bed.send(Observation.of("k", true).withArm("a"));
      bed.start("one");
      assertADecisionSees(bed, 6);
    }
  }

  @Test
  void anInputIsAddedAndThenRemovedOneInstanceAtATime(@TempDir Path folder)
      throws InterruptedException {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Load load = new Load(bed)) {
      String extra = bed.name + "-extra";
      bed.createTopic(extra, 5, Map.of());
      Child[] instances = {bed.start("0"), bed.start("1")};
      for (String inputs : List.of(WITH_EXTRA, "")) {
        bed.configure(inputs);
        for (int i = 0; i < instances.length; i++) {
          if (i == 0) {
            instances[i].stop();
          } else {
            instances[i].kill();
          }
          instances[i] = bed.start(String.valueOf(i));
          // The next decisions show that counting goes on, and that no request waits for the input.
          IntStream.range(0, 5).forEach(partition -> bed.sendTo(extra, partition, hits(1)));
          int decided = bed.records(Topic.DECISIONS).size();
          Bed.eventually(
              () -> assertThat(bed.records(Topic.DECISIONS)).hasSizeGreaterThan(decided + 200));
          if (i == 0) {
            Child withInput = instances[inputs.isEmpty() ? 1 : 0];
            assertThat(withInput.output())
                .contains("Not reading " + extra + " until every instance has it");
            assertThat(new Api(withInput).get("/metrics").body())
                .contains("credence_held_inputs 1.0");
          }
        }
      }
      load.expectAlso("k|a", new Counts(10, 10));
      load.verify();
      assertThat(instances)
          .allSatisfy(instance -> assertThat(instance.output()).doesNotContain("failed", "Stuck"));
    }
  }

  @Test
  void anInputThatIsMadeAgainIsReadFromItsBeginningBeforeTheNextDecision(@TempDir Path folder) {
    try (EmbeddedBroker broker = brokerThatCreatesNoTopics(folder);
        Bed bed = new Bed(folder, broker.bootstrapServers(), WITH_EXTRA)) {
      String extra = bed.name + "-extra";
      Child instance = bed.start("one");
      int sent = 0;
      // The new topic is shorter than the old one's offset, then longer, then has fewer partitions.
      for (int[] shape : new int[][] {{3, 10}, {3, 2}, {3, 20}, {1, 3}}) {
        if (sent > 0) {
          bed.deleteTopic(extra);
          bed.createTopic(extra, shape[0], Map.of());
        }
        bed.sendTo(
            extra, shape[0] - 1, Collections.nCopies(shape[1], hits(1)).toArray(String[]::new));
        sent += shape[1];
        assertADecisionSees(bed, sent);
      }
      bed.awaitCounts(Map.of("k|a", new Counts(sent, sent)));
      assertThat(instance.output()).contains("has been deleted").doesNotContain("failed");
    }
  }

  @Test
  void theOtherInputsAreCountedWhileOneIsGone(@TempDir Path folder) throws InterruptedException {
    try (EmbeddedBroker broker = brokerThatCreatesNoTopics(folder);
        Bed bed = new Bed(folder, broker.bootstrapServers(), WITH_EXTRA);
        Load load = new Load(bed)) {
      String extra = bed.name + "-extra";
      Child instance = bed.start("one");
      bed.sendTo(extra, 0, hits(1), hits(1));
      Bed.eventually(() ->
          assertThat(bed.records(Topic.SNAPSHOTS))
              .anyMatch(record -> new String(record.key(), UTF_8).equals("k|a")));
      bed.deleteTopic(extra);
      int decided = bed.records(Topic.DECISIONS).size();
      Bed.eventually(
          () -> assertThat(bed.records(Topic.DECISIONS)).hasSizeGreaterThan(decided + 400));
      assertThat(new Offsets(bed.admin, bed.name).existing(List.of(extra))).isEmpty();
      bed.createTopic(extra, 2, Map.of());
      bed.sendTo(extra, 0, hits(5));
      load.expectAlso("k|a", new Counts(7, 7));
      load.verify();
      assertThat(instance.output()).doesNotContain("failed", "Stuck");
    }
  }

  /** Holds up the thread that polls, for as long as a file exists. */
  public static final class Hang implements PollInterceptor {
    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
      while (Files.exists(Path.of("hang"))) {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
      return records;
    }
  }

  @Test
  void readinessFailsWithTheReasonWhileInputWaitsAndNothingMoves(@TempDir Path folder)
      throws IOException {
    try (Bed bed =
            new Bed(
                folder,
                Brokers.shared(),
                "kafka: {main.consumer.interceptor.classes: '%s'}"
                    .formatted(Hang.class.getName()));
        Child instance =
            Child.java(
                folder,
                Main.class.getName(),
                List.of(
                    "run",
                    "--http-port=0",
                    "--config=" + bed.name + ".yaml",
                    "--bootstrap-servers=" + bed.servers))) {
      Api api = new Api(instance.awaitRunning());
      Files.createFile(folder.resolve("hang"));
      bed.sendTo(bed.topic(Topic.OBSERVATIONS), 1, hits(1));
      String reason = "waiting in partition 1 of " + bed.topic(Topic.OBSERVATIONS);
      Bed.eventually(() -> assertThat(api.get("/health/ready").body()).contains("503", reason));
      assertThat(instance.output()).contains(reason);
      Files.delete(folder.resolve("hang"));
      Bed.eventually(() -> assertThat(api.get("/health/ready").statusCode()).isEqualTo(200));
    }
  }

  @Test
  void readinessNamesATransactionThatBlocksAShuffleButNotOneOnAnInput(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Producer<byte[], byte[]> producer =
            bed.clients.producer(
                Map.of("transactional.id", bed.name, "transaction.timeout.ms", 600_000))) {
      Api api = new Api(bed.start("one"));
      String shuffle = InternalTopic.DELTAS.topic(bed.name + "-");
      producer.initTransactions();
      producer.beginTransaction();
      Futures.await(
          producer.send(new ProducerRecord<>(bed.topic(Topic.OBSERVATIONS), new byte[0])), "send");
      LockSupport.parkNanos(Duration.ofSeconds(5).toNanos());
      Futures.await(producer.send(new ProducerRecord<>(shuffle, new byte[0])), "send");
      Bed.eventually(() -> assertThat(api.get("/health/ready").statusCode()).isEqualTo(503));
      assertThat(api.get("/health/ready").body()).contains(shuffle, "a transaction is open");
      producer.abortTransaction();
      Bed.eventually(() -> assertThat(api.get("/health/ready").statusCode()).isEqualTo(200));
    }
  }
}
