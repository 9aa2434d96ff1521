package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimelineIT {
  private static final String LINE =
      "models: [{match: 'line*', memory: adaptive, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}]";
  private static final int PARTS_A_MINUTE = 2000;
  private static final int MINUTES = 8 * 60;

  /**
   * Failures are on one partition and passes on another, so the few failures are read long before
   * the passes.
   */
  @Test
  void anEpisodeInABacklogFiresOnceAndResolvesOnceThroughAKill(@TempDir Path folder) {
    Instant start = Instant.now().minus(Duration.ofHours(9)).truncatedTo(ChronoUnit.HOURS);
    try (Bed bed = new Bed(folder, Brokers.shared(), LINE)) {
      Map<String, Counts> sent = new HashMap<>();
      for (int minute = 0; minute < MINUTES; minute++) {
        for (String key : List.of("line-well", "line-ill")) {
          int failed = PARTS_A_MINUTE / (key.equals("line-ill") && minute / 60 == 1 ? 5 : 100);
          sent.merge(key, new Counts(failed, PARTS_A_MINUTE), Counts::plus);
          Instant time = start.plus(Duration.ofMinutes(minute));
          bed.sendRaw(
              bed.topic(Topic.OBSERVATIONS),
              0,
              JsonOutput.encode(Observation.counted(key, failed, failed).withTime(time)));
          byte[] pass = JsonOutput.encode(Observation.of(key, false).withTime(time));
          IntStream.range(failed, PARTS_A_MINUTE)
              .forEach(part -> bed.sendRaw(bed.topic(Topic.OBSERVATIONS), 1, pass));
        }
      }
      bed.producer.flush();
      try (Child killed = bed.launch("one")) {
        Bed.eventually(() -> assertThat(bed.records(Topic.SNAPSHOTS)).isNotEmpty());
      }
      assertThat(bed.unread(Topic.OBSERVATIONS)).as("the backlog that was left").isPositive();

      Api api = new Api(bed.start("one"));
      Bed.eventually(() -> assertThat(bed.records(Topic.ALERTS)).hasSizeGreaterThan(1));
      bed.awaitCounts(sent);
      assertThat(bed.read(Topic.ALERTS, Alert.class))
          .extracting(
              Alert::key,
              Alert::state,
              alert -> Duration.between(start, alert.eventTime()).toHours())
          .containsExactly(tuple("line-ill", "firing", 1L), tuple("line-ill", "resolved", 2L));
      assertThat(api.json("/v1/history?key=line-ill&step=1h").findValuesAsText("successes"))
          .containsExactly("1200", "24000", "1200", "1200", "1200", "1200", "1200", "1200");
      assertThat(api.json("/v1/posteriors?key=line-ill").at("/snapshots/0/changedAt").asText())
          .isEqualTo(start.plus(Duration.ofHours(2)).toString());
    }
  }
}
