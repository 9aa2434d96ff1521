package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three days of impressions and clicks give the same counts however they arrive. */
class ClicksIT {
  private static final String SETTINGS =
      """
      attribution: {window: 3s, grace: 5s}
      inputs:
        - {topic: NAME-views, fields: {key: /page/slot, arm: banner, trialId: id, time: ts}, outcome: false}
        - {topic: NAME-clicks, as: rewards, fields: {trialId: id, time: ts}}
      """;
  private static final int VIEWS = 60_000;
  private static final long FIRST = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
  private static final long APART = Duration.ofDays(3).toMillis() / VIEWS;

  /** Every twentieth view is clicked, and those views all show the same banner. */
  private static final Map<String, Counts> TRUTH =
      Map.of("top|0", new Counts(VIEWS / 20.0, VIEWS / 2.0), "top|1", new Counts(0, VIEWS / 2.0));

  private static void views(Bed bed, int from, int to) {
    for (int i = from; i < to; i++) {
      bed.sendRaw(
          bed.name + "-views",
          i % 3,
          "{\"page\":{\"slot\":\"top\"},\"banner\":%d,\"id\":%d,\"ts\":%d}"
              .formatted(i % 2, i, FIRST + i * APART)
              .getBytes(UTF_8));
    }
    bed.producer.flush();
  }

  private static void clicks(Bed bed, int from, int to) {
    for (int i = from; i < to; i += 20) {
      bed.sendRaw(
          bed.name + "-clicks",
          (i + 1) % 3,
          "{\"id\":%d,\"ts\":%d}".formatted(i, FIRST + i * APART + 2500).getBytes(UTF_8));
    }
    bed.producer.flush();
  }

  @Test
  void liveAndAStrayClickIsRejectedThoughTheInputIsQuiet(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), SETTINGS)) {
      Child instance = bed.start("one");
      for (int from = 0; from < VIEWS; from += 1000) {
        views(bed, from, from + 1000);
        clicks(bed, from, from + 1000);
      }
      clicks(bed, VIEWS, VIEWS + 1);
      bed.awaitCounts(TRUTH);
      Bed.eventually(() ->
          assertThat(bed.read(Topic.REJECTS, Reject.class))
              .extracting(Reject::reason, Reject::topic)
              .containsExactly(tuple("unmatched-reward", bed.name + "-clicks")));
      Bed.eventually(() ->
          assertThat(new Api(instance).get("/metrics").body())
              .contains("credence_pending_trials 0.0"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void asABacklogWithEitherTopicFirst(boolean clicksFirst, @TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), SETTINGS)) {
      clicks(bed, 0, clicksFirst ? VIEWS : 0);
      views(bed, 0, VIEWS);
      clicks(bed, 0, clicksFirst ? 0 : VIEWS);
      bed.start("one");
      bed.awaitCounts(TRUTH);
    }
  }

  @Test
  @Tag("long")
  void withAKillAndDowntimeLongerThanTheWindow(@TempDir Path folder) throws InterruptedException {
    try (Bed bed = new Bed(folder, Brokers.shared(), SETTINGS)) {
      try (Child instance = bed.start("one")) {
        views(bed, 0, VIEWS / 2);
        clicks(bed, VIEWS / 2, VIEWS);
        Bed.eventually(() -> assertThat(bed.records(Topic.SNAPSHOTS)).isNotEmpty());
      }
      views(bed, VIEWS / 2, VIEWS);
      clicks(bed, 0, VIEWS / 2);
      Thread.sleep(9000);
      bed.start("one");
      bed.awaitCounts(TRUTH);
      assertThat(bed.records(Topic.REJECTS)).isEmpty();
    }
  }

  @Test
  void itLearnsFromItsOwnDecisionsAndCanSkipATopicsPast(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), SETTINGS)) {
      views(bed, 0, 100);
      bed.configure(
          SETTINGS.replace("-views,", "-views, from: latest,")
              + "  - {topic: NAME.decisions, where: {trigger: request}, fields: {arm: choice, trialId: id}, outcome: false}");
      bed.start("one");
      views(bed, 100, 101);
      Request request = Request.of("home").withArms(List.of("blue"));
      bed.send(request.withId("1"), request.withId("2"), Reward.of("1"));
      bed.awaitCounts(Map.of("top|0", new Counts(0, 1), "home|blue", new Counts(1, 2)));
    }
  }
}
