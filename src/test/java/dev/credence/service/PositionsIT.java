package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.cli.Cli;
import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.Reject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka forgets how far the inputs were read, or deletes them first. */
class PositionsIT {
  private static final String HIT = "{\"key\":\"k\",\"arm\":\"a\",\"outcome\":true}";

  private static String[] hits(int count) {
    return Collections.nCopies(count, HIT).toArray(String[]::new);
  }

  private static Map<String, Counts> counted(int hits) {
    return Map.of("k|a", new Counts(hits, hits));
  }

  @Test
  void theGroupsOffsetsExpireWithInputAndShufflesHalfRead(@TempDir Path folder)
      throws InterruptedException {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Load load = new Load(bed)) {
      Child first = bed.start("one");
      Bed.eventually(() -> assertThat(bed.records(Topic.DECISIONS)).hasSizeGreaterThan(50));
      first.stop();
      bed.expireOffsets();
      assertThat(bed.cli("", "check", "--cluster").err()).contains("is ready");
      bed.start("one");
      load.verify();
    }
  }

  @Test
  @Tag("long")
  void anInputThatIsPutBackAfterItsOffsetsExpiredGoesOnWhereItStopped(@TempDir Path folder) {
    String withInput = "inputs: [{topic: NAME-extra}]";
    try (Bed bed = new Bed(folder, Brokers.shared(), withInput)) {
      String extra = bed.name + "-extra";
      bed.sendTo(extra, 0, hits(100));
      Child first = bed.start("one");
      bed.awaitCounts(counted(100));
      first.stop();
      bed.configure("");
      Child other = bed.start("two");
      Futures.await(
          bed.admin
              .deleteConsumerGroupOffsets(
                  bed.name, new Offsets(bed.admin, bed.name).partitions(List.of(extra)))
              .all(),
          "expire");
      bed.sendTo(extra, 0, hits(5));
      bed.configure(withInput);
      bed.start("one");
      other.stop();
      assertThat(bed.decide("k")).isGreaterThan(0.99);
      bed.awaitCounts(counted(105));
    }
  }

  /** The first release kept no positions, which deleting their topic stands in for. */
  @Test
  @Tag("long")
  void aStartRecordsTheOffsetsThatItFindsAndWithNoneItAsksForAReset(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "inputs: [{topic: NAME-extra}]")) {
      bed.sendTo(bed.name + "-extra", 0, hits(1000));
      Child instance = bed.start("one");
      bed.decide("k");
      bed.awaitCounts(counted(1000));
      bed.deleteTopic(bed.name + "-positions");
      assertThat(instance.awaitExit(Duration.ofSeconds(60))).isOne();
      assertThat(instance.output()).contains("-positions has been deleted");
      if (new Offsets(bed.admin, bed.name).existing(List.of(bed.name + "-positions")).isEmpty()) {
        bed.createTopic(bed.name + "-positions", 1, Map.of());
      }
      assertThat(bed.cli("", "check", "--cluster").err()).contains("delete it once more");
      bed.deleteTopic(bed.name + "-positions");
      bed.start("one").stop();
      bed.expireOffsets();
      instance = bed.start("one");
      bed.sendTo(bed.name + "-extra", 0, HIT);
      bed.awaitCounts(counted(1001));
      instance.stop();

      bed.expireOffsets();
      bed.deleteTopic(bed.name + "-positions");
      Child refused = bed.launch("one");
      assertThat(refused.awaitExit(Duration.ofSeconds(30))).isEqualTo(2);
      assertThat(refused.output()).contains("its offsets have expired", "credence reset");
      assertThat(bed.cli("", "reset", "--yes").status()).isZero();
      bed.start("one");
      bed.awaitCounts(counted(1001));
      bed.decide("k");
      assertThat(bed.records(Topic.DECISIONS)).hasSize(2);
    }
  }

  @ParameterizedTest
  @Tag("long")
  @ValueSource(booleans = {false, true})
  void inputThatRetentionDeletedIsReportedEverywhereAndOnce(
      boolean offsetsExpired, @TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      String topic = bed.topic(Topic.OBSERVATIONS);
      bed.sendTo(topic, 1, hits(10));
      Child first = bed.start("one");
      bed.awaitCounts(counted(10));
      first.stop();
      if (offsetsExpired) {
        bed.expireOffsets();
      }
      bed.sendTo(topic, 1, hits(100));
      bed.sendTo(topic, 2, hits(7));
      Futures.await(
          bed.admin
              .deleteRecords(
                  Map.of(
                      new TopicPartition(topic, 1),
                      RecordsToDelete.beforeOffset(80),
                      new TopicPartition(topic, 2),
                      RecordsToDelete.beforeOffset(7)))
              .all(),
          "truncate");
      String loss = "up to 70 records of " + topic + " (partition 1, offsets 10 to 79)";
      Cli check = bed.cli("", "check", "--cluster");
      assertThat(check.err()).contains(loss, "up to 7 records").doesNotContain("is ready");
      assertThat(check.status()).isOne();

      try (Child second = bed.start("one")) {
        bed.awaitCounts(counted(40));
        assertThat(second.output()).contains(loss);
        Api api = new Api(second);
        assertThat(api.get("/metrics").body()).contains("credence_lost_records_total 77.0");
        assertThat(api.json("/v1/rejects").path("rejects")).hasSize(2);
      }
      bed.start("one");
      assertThat(bed.decide("k")).isCloseTo(41.0 / 42, within(1e-4));
      assertThat(bed.read(Topic.REJECTS, Reject.class))
          .extracting(Reject::reason, Reject::topic, Reject::partition, Reject::offset)
          .containsExactlyInAnyOrder(
              tuple("lost-input", topic, 1, 10L), tuple("lost-input", topic, 2, 0L));
      assertThat(bed.cli("", "check", "--cluster").err()).contains("is ready");
    }
  }

  @Test
  @Tag("long")
  void aResetCountsTheSameEventsAgainAndAnswersNoRequestTwice(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      String topic = bed.name + "-mixed";
      bed.createTopic(topic, 1, Map.of());
      bed.sendTo(topic, 0, hits(50));
      bed.configure(
          "inputs: [{topic: NAME-mixed, from: latest, where: {arm: a}}, {topic: NAME-mixed, from: latest, as: requests, where: {ask: 1}}]");
      for (int run = 1; run <= 3; run++) {
        Child instance = bed.start("one");
        bed.sendTo(topic, 0, HIT, "{\"key\":\"k\",\"ask\":1,\"id\":\"%s\"}".formatted(run));
        bed.awaitCounts(counted(run));
        instance.stop();
        assertThat(bed.cli("", "reset", "--yes").out())
            .contains(
                "rewind "
                    + topic
                    + " to where it was first read, but answer none of its requests again");
        bed.awaitCounts(Map.of());
      }
      assertThat(bed.read(Topic.DECISIONS, Decision.class))
          .extracting(Decision::id)
          .containsExactly("1", "2", "3");
    }
  }
}
