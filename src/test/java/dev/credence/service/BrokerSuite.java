package dev.credence.service;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must hold on any real broker. */
abstract class BrokerSuite {
  abstract String servers();

  @Test
  void killsUnderLoadNeitherLoseNorRepeatAnything(@TempDir Path folder)
      throws InterruptedException {
    try (Bed bed = new Bed(folder, servers(), "");
        Load load = new Load(bed)) {
      for (int kill = 0; kill < 4; kill++) {
        try (Child instance = bed.start("one")) {
          Thread.sleep(700 + 450L * kill);
        }
      }
      bed.start("one");
      load.verify();
    }
  }

  /** Only a backlog brings large polls, large batches and commits that are a second apart. */
  @Test
  @Tag("long")
  void killsInABacklogNeitherLoseNorRepeatAnything(@TempDir Path folder)
      throws InterruptedException {
    try (Bed bed = new Bed(folder, servers(), "");
        Load load = new Load(bed, 3_000_000)) {
      for (int kill = 0; kill < 3; kill++) {
        long before = bed.unread(Topic.OBSERVATIONS);
        try (Child instance = bed.launch("one")) {
          Bed.eventually(() ->
              assertThat(bed.unread(Topic.OBSERVATIONS)).isLessThan(Math.max(before, 50_000)));
          Thread.sleep(130L * kill);
        }
        if (kill == 0) {
          assertThat(bed.unread(Topic.OBSERVATIONS))
              .as("the backlog that was left")
              .isGreaterThan(100_000);
        }
      }
      bed.start("one");
      load.verify();
    }
  }

  @Test
  void theLastSnapshotAppearsAfterAKillWithNoFurtherInput(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, servers(), "snapshots: {interval: 1h}")) {
      try (Child instance = bed.start("one")) {
        bed.send(Observation.counted("k", 7, 10).withArm("a"), Request.of("k"));
        Bed.eventually(() -> assertThat(bed.records(Topic.DECISIONS)).hasSize(1));
        assertThat(bed.records(Topic.SNAPSHOTS)).isEmpty();
      }
      bed.configure("");
      bed.start("one");
      bed.awaitCounts(Map.of("k|a", new Counts(7, 10)));
    }
  }

  @Test
  void aDecisionReflectsTheObservationsSentBeforeIt(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, servers(), "")) {
      bed.start("one");
      for (int round = 1; round <= 40; round++) {
        Observation seen = Observation.of("k", true).withArm("a");
        bed.sendRaw(
            bed.topic(Topic.OBSERVATIONS),
            round % 3,
            JsonOutput.encode(round % 2 == 0 ? seen : seen.withTrialId("t" + round)));
        bed.producer.flush();
        bed.send(Request.of("k").withId(String.valueOf(round)).explained());
        int answered = round;
        Bed.eventually(() -> assertThat(bed.records(Topic.DECISIONS)).hasSize(answered));
      }
      for (Decision decision : bed.read(Topic.DECISIONS, Decision.class)) {
        double successes = Integer.parseInt(decision.id());
        assertThat(requireNonNull(decision.choices()).get(0).mean())
            .isCloseTo((successes + 1) / (successes + 2), within(1e-4));
      }
    }
  }

  @Test
  @Tag("long")
  void anAlertFiresOnceAndResolvesOnceThroughKills(@TempDir Path folder) {
    String yaml =
        "models: [{match: k, memory: {window: 1h}, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}]";
    try (Bed bed = new Bed(folder, servers(), yaml)) {
      Counts total = Counts.NONE;
      for (int defects : new int[] {80, 90, 5, 5}) {
        try (Child instance = bed.start("one")) {
          total = total.plus(new Counts(defects, 1000));
          bed.send(
              Observation.counted("k", defects, 1000)
                  .withTime(Instant.EPOCH.plus(Duration.ofHours((long) total.trials()))));
          bed.awaitCounts(Map.of("k", total));
          int changes = total.trials() < 3000 ? 1 : 2;
          Bed.eventually(() -> assertThat(bed.records(Topic.ALERTS)).hasSize(changes));
        }
      }
      assertThat(bed.read(Topic.ALERTS, Alert.class))
          .extracting(Alert::state, Alert::trials)
          .containsExactly(tuple("firing", 1000L), tuple("resolved", 3000L));

      Child instance = bed.start("one");
      bed.send(Observation.counted("k", 900, 1000));
      Bed.eventually(() -> assertThat(bed.records(Topic.ALERTS)).hasSize(3));
      instance.stop();
      assertThat(bed.cli("", "reset", "--yes").status()).isZero();
      assertThat(bed.read(Topic.ALERTS, Alert.class))
          .extracting(Alert::isFiring)
          .containsExactly(true, false, true, false);
    }
  }

  @Test
  void sendTailAndResetWorkTogether(@TempDir Path folder) {
    try (Bed bed =
        new Bed(
            folder, servers(), "models: [{match: coin, grid: {from: 0.1, to: 0.9, points: 9}}]")) {
      Child instance = bed.start("one");
      assertThat(bed.cli("key,outcome\ncoin,1\ncoin,2\n", "send").status()).isEqualTo(2);
      assertThat(bed.cli("", "send", "config/coin.jsonl").err()).contains("Sent 10 events");
      assertThat(bed.cli("key,arms\ncoin,\"a,b\"", "send", "--to=requests").status()).isZero();
      bed.awaitCounts(Map.of("coin", new Counts(7, 10)));
      List<JsonNode> printed =
          bed.cli("", "tail", "snapshots", "--from-beginning", "--until-end").lines();
      assertThat(printed.getLast().at("/probs/6").asDouble()).isCloseTo(0.29322, within(1e-5));
      assertThat(bed.cli("", "reset", "--yes").err()).contains("still has members");

      instance.stop();
      bed.configure("partitions: 2");
      assertThat(bed.launch("one").awaitExit(Duration.ofSeconds(30))).isEqualTo(2);
      assertThat(bed.cli("", "check", "--cluster").err()).contains("partitions is 2, but");
      assertThat(bed.cli("", "reset").err()).contains("Nothing was changed");
      assertThat(bed.cli("", "reset", "--yes").status()).isZero();
      bed.awaitCounts(Map.of());
      bed.start("one");
      bed.awaitCounts(Map.of("coin", new Counts(7, 10)));
      assertThat(bed.records(Topic.DECISIONS)).hasSize(1);
    }
  }
}
