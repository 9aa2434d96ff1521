package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Tail;
import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka loses a topic of the state, or a local copy outlives what it should have learnt. */
@Tag("long")
class StateLossIT {
  private static Child count100(Bed bed) {
    Child instance = bed.start("one");
    bed.send(Observation.counted("k", 1, 100));
    bed.awaitCounts(Map.of("k", new Counts(1, 100)));
    return instance;
  }

  private static void assertRefused(Bed bed, String... causes) {
    Child refused = bed.launch("one");
    assertThat(refused.awaitExit(Duration.ofSeconds(30))).isEqualTo(2);
    assertThat(refused.output()).contains(causes).contains("credence reset");
    assertThat(bed.cli("", "check", "--cluster").err()).contains(causes);
  }

  private static void assertAResetCounts110(Bed bed) {
    Bed.eventually(() -> assertThat(bed.cli("", "reset", "--yes").status()).isZero());
    bed.awaitCounts(Map.of());
    bed.start("one");
    bed.awaitCounts(Map.of("k", new Counts(1, 110)));
  }

  @ParameterizedTest
  @CsvSource({"POSTERIORS,false", "QUEUES,true", "TRIALS,false", "DELTAS,true"})
  void aTopicThatWasDeletedBetweenRunsStopsTheStart(
      InternalTopic lost, boolean madeAgain, @TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      count100(bed).stop();
      String topic = lost.topic(bed.name + "-");
      bed.deleteTopic(topic);
      if (madeAgain) {
        bed.createTopic(topic, 3, lost.config());
      }
      bed.send(Observation.counted("k", 0, 10));
      assertRefused(bed, topic, "has been deleted");
      assertThat(folder.resolve("one"))
          .isDirectoryRecursivelyContaining("glob:**/posteriors/CURRENT");
      assertAResetCounts110(bed);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"POSTERIORS", "QUEUES"})
  void aChangelogThatIsDeletedUnderARunningInstanceEndsIt(
      InternalTopic lost, @TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Child instance = count100(bed);
      String topic = lost.topic(bed.name + "-");
      bed.deleteTopic(topic);
      bed.send(Observation.counted("k", 0, 10));
      assertThat(instance.awaitExit(Duration.ofSeconds(60))).isOne();
      assertThat(instance.output()).contains(topic, "has been deleted");
      assertThat(bed.read(Topic.SNAPSHOTS, Counts.class))
          .allMatch(counts -> counts.trials() >= 100);
      assertRefused(bed, topic, "has been deleted");
      assertThat(folder.resolve("one"))
          .isDirectoryRecursivelyContaining("glob:**/posteriors/CURRENT");
      assertAResetCounts110(bed);
    }
  }

  @Test
  void aChangelogThatWasRestoredWholeIsAcceptedOnceThePositionsAreDeleted(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      count100(bed).stop();
      String topic = InternalTopic.POSTERIORS.topic(bed.name + "-");
      List<ProducerRecord<byte[], byte[]>> backup = new ArrayList<>();
      try (Tail tail = new Tail(bed.clients, topic)) {
        tail.readAll(record ->
            backup.add(
                new ProducerRecord<>(topic, record.partition(), record.key(), record.value())));
      }
      bed.deleteTopic(topic);
      bed.createTopic(topic, 3, InternalTopic.POSTERIORS.config());
      bed.clients.write(backup);
      assertRefused(bed, topic);
      bed.deleteTopic(bed.name + "-positions");
      bed.start("one");
      bed.send(Observation.counted("k", 0, 10));
      bed.awaitCounts(Map.of("k", new Counts(1, 110)));
    }
  }

  @Test
  void aShuffleThatLostUnreadRecordsStopsTheStart(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      count100(bed).stop();
      String topic = InternalTopic.DELTAS.topic(bed.name + "-");
      bed.sendTo(topic, 0, "");
      Futures.await(
          bed.admin
              .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(-1)))
              .all(),
          "truncate");
      bed.send(Observation.counted("k", 0, 10));
      assertRefused(bed, topic, "deleted before they were read");
      assertAResetCounts110(bed);
    }
  }

  @Test
  void aFolderThatMissedAForgetWhoseTombstoneHasExpiredIsRebuilt(@TempDir Path folder) {
    try (Bed bed =
        new Bed(
            folder,
            Brokers.shared(),
            "partitions: 1\nkafka: {topic.delete.retention.ms: 1000, topic.segment.ms: 500, topic.min.cleanable.dirty.ratio: 0}")) {
      count100(bed).stop();
      Child other = bed.start("two");
      bed.send(new Forget("k", null));
      bed.awaitCounts(Map.of());
      Bed.eventually(() -> {
        bed.send(Observation.counted("keeps the log rolling", 0, 0));
        List<String> rows = new ArrayList<>();
        try (Tail tail = new Tail(bed.clients, InternalTopic.POSTERIORS.topic(bed.name + "-"))) {
          tail.readAll(record -> rows.add(new String(record.key(), UTF_8)));
        }
        assertThat(rows).doesNotContain("Kk");
      });
      other.stop();
      bed.start("one");
      bed.send(Observation.counted("k", 0, 10));
      bed.awaitCounts(Map.of("k", new Counts(0, 10), "keeps the log rolling", Counts.NONE));
    }
  }

  @Test
  void aResetClearsPositionsThatAreAllThatIsLeft(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      count100(bed).stop();
      Stream.of(InternalTopic.values())
          .forEach(topic -> bed.deleteTopic(topic.topic(bed.name + "-")));
      bed.expireOffsets();
      bed.send(Observation.counted("k", 0, 10));
      assertRefused(bed, "has been deleted");
      assertAResetCounts110(bed);
    }
  }
}
