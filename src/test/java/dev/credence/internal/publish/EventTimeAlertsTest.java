package dev.credence.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.evidence.Evidence;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.AlertRule;
import dev.credence.internal.model.Model;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Analysis;
import dev.credence.internal.state.Rig;
import dev.credence.internal.storage.Section;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.message.Forget;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Alerts fire and resolve as they would have live, however the input arrives. */
class EventTimeAlertsTest {
  private static final List<String> MODELS =
      List.of(
          "memory: all",
          "memory: {halfLife: 20m}",
          "memory: {window: 1h}, inspection: {sensitivity: 0.9, specificity: 0.97}",
          "memory: {halfLife: 10m}, grid: [0.01, 0.05, 0.1, 0.11, 0.2, 0.4]",
          "memory: adaptive",
          "memory: adaptive, inspection: {sensitivity: 0.9, specificity: 0.97}",
          "memory: {changeEvery: 1d}, grid: {from: 0, to: 1, points: 51}");

  private static String model(String memory) {
    return "models: [{match: k, prior: {mean: 0.1, strength: 20}, %s, alerts: [{name: high, above: 0.12, confidence: 0.9}, {name: low, below: 0.06}]}]"
        .formatted(memory);
  }

  private static String line(String memory) {
    return "models: [{match: k, prior: {mean: 0.01, strength: 200}, memory: %s, alerts: [{name: high, above: 0.02}]}]"
        .formatted(memory);
  }

  private static Observation lot(long successes, long trials, long minute) {
    return Observation.counted("k", successes, trials).withTime(Rig.minute(minute));
  }

  private static List<String> changes(Rig rig) {
    return rig.alerts.stream()
        .map(alert ->
            alert.alert() + " " + alert.state() + " " + alert.eventTime() + " " + alert.trials())
        .toList();
  }

  @Property(seed = "1", tries = 28)
  void aShuffledFileAndAShuffledBacklogGiveTheAlertsOfALiveRun(@ForAll long seed) {
    Random random = new Random(seed);
    String yaml = model(MODELS.get(random.nextInt(MODELS.size())));
    Rig live = new Rig(yaml);
    List<Observation> rows = new ArrayList<>();
    int parts = 10 + random.nextInt(40);
    for (int minute = 0; minute < 180; minute++) {
      double rate = minute / 45 % 2 == 0 ? 0.01 : 0.35;
      long failed = random.doubles(parts).filter(u -> u < rate).count();
      List<Observation> both = List.of(lot(failed, failed, minute), lot(0, parts - failed, minute));
      live.send(both).publish();
      rows.addAll(both);
    }
    Collections.shuffle(rows, random);

    Rig file = new Rig(yaml);
    Analysis analysis =
        new Analysis(Configuration.parse(yaml).rules(), Detail.ALERTS, file::reject, file.now);
    rows.forEach(row -> analysis.add(row, file));
    analysis.publish(file);

    Rig backlog = new Rig(yaml);
    backlog.caughtUp = false;
    backlog.alertsWait = 1000;
    for (Observation row : rows) {
      backlog.send(row).advance(Duration.ofMillis(random.nextInt(300)));
      if (random.nextInt(40) == 0) {
        backlog.restart(yaml);
      }
    }
    assertThat(backlog.alerts).isEmpty();
    backlog.caughtUp = true;
    for (int turn = 0; turn < 8; turn++) {
      backlog.publish();
      if (turn % 3 == 0) {
        backlog.restart(yaml);
      }
    }
    assertThat(changes(live)).isNotEmpty().isEqualTo(changes(file)).isEqualTo(changes(backlog));
  }

  @Property(seed = "1", tries = 300)
  void theScreenLetsEveryChangeThrough(@ForAll long seed) {
    Random random = new Random(seed);
    Model model =
        Configuration.parse(model(MODELS.get(random.nextInt(MODELS.size())))).rules().modelFor("k");
    KeyState state = new KeyState("k", model, Detail.SERVICE);
    ArmState arm = new ArmState("", new Evidence(model.memory()));
    state.add(arm);
    for (int minute = 0; minute < 6; minute++) {
      Evidence delta = new Evidence(model.memory());
      int trials = 1 + random.nextInt(300);
      delta.add((long) (trials * 0.2 * random.nextDouble()), trials, 60_000L * minute);
      state.count(arm, delta, null, Long.MAX_VALUE / 2);
    }
    Belief belief = state.belief("");
    for (AlertRule rule : model.alerts()) {
      for (boolean firing : List.of(false, true)) {
        assertThat(
                AlertScreen.mayChange(rule, firing, belief)
                    || !rule.changes(firing, rule.probability(belief.posterior(model.grid()))))
            .isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"adaptive", "{halfLife: 30m}", "{window: 1h}"})
  void anEpisodeInALongBacklogFiresAndResolvesWithItsEvidence(String memory) {
    Rig rig =
        new Rig(line(memory))
            .send(
                IntStream.range(0, 8 * 60)
                    .mapToObj(minute -> lot(minute < 60 ? 10 : minute % 2, 50, minute))
                    .toList())
            .publish();
    assertThat(rig.alerts).extracting(Alert::state).containsExactly("firing", "resolved");
    Alert fired = rig.alerts.get(0);
    assertThat(fired.eventTime()).isEqualTo(Rig.minute(59));
    assertThat(fired.effective()).isEqualTo(new Counts(600, 3000));
    assertThat(fired.mean()).isCloseTo(602.0 / 3200, within(1e-4));
  }

  /** The failures' partition is always read a second further than the passes'. */
  @ParameterizedTest
  @ValueSource(strings = {"adaptive", "{halfLife: 1s}"})
  void aBusyLineIsJudgedWithinSecondsButOnlyAsFarAsEveryPartitionHasBeenRead(String memory) {
    Rig rig = new Rig(line(memory));
    rig.alertsWait = 1000;
    for (int second = 0; second < 205; second++) {
      long failed = second < 200 ? 1000 : 5000;
      assertThat(rig.alerts).hasSizeLessThanOrEqualTo(second <= 200 ? 0 : 1);
      Instant time = Instant.ofEpochMilli(rig.now);
      rig.send(
              Observation.counted("k", failed, failed).withTime(time),
              Observation.counted("k", 0, second == 0 ? 0 : 99_000).withTime(time.minusSeconds(1)))
          .publish();
    }
    assertThat(rig.alerts).extracting(Alert::state).containsExactly("firing");
    assertThat(FiringIndex.list(rig.tables.get(0).get(0), null, 10)).isEqualTo(rig.alerts);
  }

  @Test
  void aKeyThatIsForgottenAndSentAgainWaitsAgain() {
    Rig rig = new Rig(line("adaptive"));
    rig.alertsWait = 1500;
    rig.send(lot(5, 500, 10))
        .publish()
        .send(new Forget("k", null), lot(50, 50, 0))
        .publish()
        .advance(Duration.ofMillis(600));
    rig.send(lot(0, 4950, 0)).publish().publish().publish();
    assertThat(rig.alerts).isEmpty();
    assertThat(Rig.rows(rig.tables.get(0).get(1))).as("only the bounds of two queues").hasSize(2);
  }

  @Test
  void rowsWithNoTimesAreJudgedInTheirOrder() {
    Rig rig = new Rig("");
    Analysis analysis =
        new Analysis(
            Configuration.parse(line("adaptive")).rules(), Detail.ALERTS, rig::reject, rig.now);
    Stream.of(
            Observation.counted("k", 5, 500),
            Observation.counted("k", 60, 500),
            Observation.counted("k", 10, 9000))
        .forEach(row -> analysis.add(row, rig));
    analysis.publish(rig);
    assertThat(rig.alerts).extracting(Alert::trials).containsExactly(1000L, 10_000L);
  }

  @Test
  void aLineThatRecoveredJustBeforeAPauseStaysRecovered() {
    Rig rig = new Rig(line("adaptive"));
    IntStream.range(0, 175)
        .forEach(minute ->
            rig.send(lot(minute >= 120 && minute < 140 ? 10 : minute % 2, 50, minute)).publish());
    rig.send(lot(0, 1, 8 * 60)).publish();
    assertThat(rig.alerts).extracting(Alert::state).containsExactly("firing", "resolved");
    assertThat(rig.latest("k").estimate().mean()).isCloseTo(0.01, within(0.002));
  }

  @Test
  void stepsThatAreWaitingOutlastTheRemovalOfTheirAlert() {
    Rig rig = new Rig(line("adaptive"));
    rig.alertsWait = 1000;
    rig.send(lot(1, 50, 0)).publish().publish().send(lot(1, 50, 1)).publish();
    rig.restart("models: [{match: k, memory: adaptive}]");
    rig.send(lot(1, 50, 2)).publish().publish().publish();
    assertThat(rig.history(HistoryQuery.of("k")))
        .extracting(HistoryStep::trials)
        .containsExactly(50L, 50L, 50L);
  }

  @Test
  void stepsThatWaitForLongTakeNoMoreRoomThanATimelineAndHoldExpiryUp() {
    Rig rig = new Rig(line("adaptive").replace("memory:", "expireAfter: 1h, memory:"));
    rig.alertsWait = Duration.ofHours(3).toMillis();
    for (int minute = 0; minute < 7000; minute++) {
      rig.send(lot(minute / 60 == 5 ? 10 : minute % 2, 50, minute)).publish();
    }
    assertThat(rig.tables.get(0).get(0).get(Section.KEYS.key("k"))).hasSizeLessThan(4000);
    IntStream.range(0, 8).forEach(hour -> rig.advance(Duration.ofHours(1)));
    assertThat(rig.alerts).extracting(Alert::state).containsExactly("firing", "resolved");
    assertThat(rig.snapshots).isEmpty();
  }

  @Test
  void aFirstRowWithNoTimeHidesNoEpisode() {
    Rig rig = new Rig("");
    Analysis analysis =
        new Analysis(
            Configuration.parse(line("adaptive")).rules(), Detail.ALERTS, rig::reject, rig.now);
    Stream.of(Observation.of("k", false), lot(5, 500, 0), lot(60, 500, 1), lot(10, 9000, 2))
        .forEach(row -> analysis.add(row, rig));
    analysis.publish(rig);
    assertThat(rig.alerts)
        .extracting(Alert::eventTime)
        .containsExactly(Rig.minute(1), Rig.minute(2));
  }
}
