package dev.credence.internal.timeline;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.state.Rig;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final String ADAPTIVE = "models: [{match: k, memory: adaptive}]";
  private static final HistoryQuery ALL = HistoryQuery.of("k");

  private static Observation lot(long successes, long trials, long minute) {
    return Observation.counted("k", successes, trials).withTime(Rig.minute(minute));
  }

  private static List<String> steps(Rig rig, HistoryQuery query) {
    return rig.history(query).stream()
        .map(step ->
            "%s %s %d/%d"
                .formatted(step.start(), step.end(), step.successes(), step.trials())
                .replace(":00Z", "")
                .replace("2026-", ""))
        .toList();
  }

  /** Ages are spread evenly over the orders of magnitude from a second to three years. */
  @Property(seed = "1", tries = 25)
  void orderBatchingPartitionsAndCrashesNeverChangeATimelineOrItsPosterior(@ForAll long seed) {
    Random random = new Random(seed);
    String yaml =
        random.nextBoolean()
            ? ADAPTIVE
            : "models: [{match: k, memory: adaptive, prior: {mean: 0.1, strength: 50}, alerts: [{name: a, above: 0.3}]}]";
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      Instant time = Rig.START.minusMillis((long) (1000 * Math.pow(1e8, random.nextDouble())));
      String arm = "a" + random.nextInt(2);
      if (i % 4 == 0) {
        events.add(Observation.of("k", false).withArm(arm).withTrialId("t" + i).withTime(time));
        events.add(Reward.of("t" + i).withTime(time.plusSeconds(200)));
      } else {
        events.add(
            Observation.counted("k", random.nextInt(3), 2 + random.nextInt(20))
                .withArm(arm)
                .withTime(time));
      }
    }
    Rig whole = new Rig(yaml).send(events).publish();

    Collections.shuffle(events, random);
    Rig parts = new Rig(yaml, 1 + random.nextInt(4));
    for (int from = 0, to; from < events.size(); from = to) {
      to = Math.min(events.size(), from + 1 + random.nextInt(30));
      parts.caughtUp = random.nextBoolean();
      parts.send(events.subList(from, to)).advance(Duration.ofMillis(random.nextInt(1500)));
      if (random.nextInt(4) == 0) {
        parts.restart(yaml);
      }
    }
    parts.send(
        Observation.counted("k", 0, 0).withArm("a0").withTime(Instant.EPOCH),
        Observation.counted("k", 0, 0).withArm("a1").withTime(Instant.EPOCH));
    parts.caughtUp = true;
    parts.learn();
    whole.learn();

    assertThat(parts.history(ALL)).hasSizeGreaterThan(100).isEqualTo(whole.history(ALL));
    for (String arm : List.of("a0", "a1")) {
      Snapshot snapshot = whole.latest("k|" + arm);
      assertThat(parts.latest("k|" + arm))
          .usingRecursiveComparison()
          .ignoringFields("time")
          .isEqualTo(snapshot);
      for (HistoryQuery query :
          List.of(ALL, ALL.withStep(Duration.ofMinutes(1 + random.nextInt(3000))))) {
        List<HistoryStep> steps = parts.history(query.withArm(arm));
        assertThat(steps.stream().mapToLong(HistoryStep::successes).sum())
            .isEqualTo(snapshot.successes());
        assertThat(steps.stream().mapToLong(HistoryStep::trials).sum())
            .isEqualTo(snapshot.trials());
        assertThat(
                steps.stream()
                    .flatMap(step -> Stream.of(step.start(), step.end()))
                    .filter(Objects::nonNull)
                    .toList())
            .isSorted();
      }
    }
  }

  @Test
  void stepsAreMinutesThenHoursThenDaysAndThenOneSum() {
    long day = 24 * 60;
    Rig rig =
        new Rig("")
            .send(
                lot(1, 2, 30),
                lot(1, 3, -179),
                lot(1, 4, -181),
                lot(0, 4, -200),
                lot(1, 5, -8 * day),
                lot(1, 6, -8 * day - 1),
                lot(1, 7, -400 * day),
                lot(1, 8, -401 * day),
                lot(1, 9, -900 * day))
            .publish();
    assertThat(steps(rig, ALL))
        .containsExactly(
            "null 2025-01-25T00:00 2/17",
            "2025-01-25T00:00 2025-01-26T00:00 1/7",
            "02-20T00:00 02-21T00:00 1/6",
            "02-21T00:00 02-21T01:00 1/5",
            "02-28T20:00 02-28T21:00 1/8",
            "02-28T21:01 02-28T21:02 1/3",
            "03-01T00:30 03-01T00:31 1/2");
    assertThat(steps(rig, ALL.between(Rig.minute(-200), Rig.minute(30))))
        .containsExactly("02-28T20:00 02-28T21:00 1/8", "02-28T21:01 02-28T21:02 1/3");
  }

  @Test
  void anHourThatLiesAcrossTwoStepsStaysAsItIs() {
    Rig rig =
        new Rig("")
            .send(lot(0, 1, 10), lot(0, 2, 70), lot(0, 3, 130), lot(0, 4, 600), lot(0, 5, 610))
            .publish();
    assertThat(steps(rig, ALL.withStep(Duration.ofMinutes(90))))
        .containsExactly(
            "03-01T00:00 03-01T01:00 0/1",
            "03-01T01:00 03-01T02:00 0/2",
            "03-01T02:00 03-01T03:00 0/3",
            "03-01T09:00 03-01T10:30 0/9");
  }

  @Test
  void aTimelineLevelsOffAndGoesWithItsKey() {
    Rig rig = new Rig("snapshots: {grid: false}");
    Table keys = rig.tables.get(0).get(0);
    for (long minute = -900 * 24 * 60; minute < 0; minute += minute < -600 ? 50 : 1) {
      rig.send(lot(30, 3000, minute).withArm("a")).publish();
      assertThat(keys.get(Section.ARMS.key("k", "a"))).hasSizeLessThan(250);
    }
    assertThat(rig.history(ALL)).hasSizeBetween(800, 850);
    assertThat(keys.get(Section.ARCHIVES.key("k", "a"))).hasSizeLessThan(9000);
    rig.send(new Forget("k", null), lot(1, 2, 0).withArm("a")).publish();
    assertThat(keys.get(Section.ARCHIVES.key("k", "a"))).isNull();
    assertThat(steps(rig, ALL)).containsExactly("03-01T00:00 03-01T00:01 1/2");
  }

  @Test
  void whatAFastClockDatedMovesBackInTheArchiveToo() {
    Rig rig = new Rig(ADAPTIVE);
    rig.now = Rig.minute(100).toEpochMilli();
    IntStream.range(0, 100).forEach(minute -> rig.send(lot(1, 10, minute)).publish());
    rig.now = Rig.minute(1).toEpochMilli();
    rig.restart(ADAPTIVE);
    rig.send(Observation.counted("k", 1, 10)).publish();
    assertThat(steps(rig, ALL))
        .containsExactly("03-01T00:00 03-01T00:01 1/10", "03-01T00:01 03-01T00:02 100/1000");
  }

  @Test
  void anAdaptiveMemoryForgetsNextToNothingOverAWeekendAndAnIdleArmGrowsUncertain() {
    Rig rig =
        new Rig(ADAPTIVE)
            .send(lot(800, 40_000, 0).withArm("a"), lot(400, 40_000, 0).withArm("b"))
            .publish();
    Snapshot monday = rig.send(lot(2, 100, 61 * 60).withArm("a")).publish().latest("k|a");
    assertThat(monday.estimate().mean()).isCloseTo(0.02, within(0.0002));
    assertThat(requireNonNull(monday.effective()).trials()).isGreaterThan(39_000);
    assertThat(monday.changedAt()).isNull();
    assertThat(requireNonNull(rig.weights.get("k")).choices().get(1).pBest()).isBetween(0.05, 0.09);
  }

  @Test
  void actionsFollowTheJumpOfAllArmsTogether() {
    Rig rig =
        new Rig(
            "models: [{match: k, memory: adaptive, prior: uniform, levels: [{name: low, upTo: 0.05}, {name: high}], decisions: {actions: [{name: pass, weight: {low: 1}}, {name: stop, weight: {high: 1}}]}}]");
    rig.send(
            lot(100, 10_000, 0).withArm("a"),
            lot(100, 10_000, 1).withArm("b"),
            lot(30, 100, 2).withArm("a"))
        .publish();
    assertThat(requireNonNull(rig.weights.get("k")).choices().get(1).probability())
        .isGreaterThan(0.99);
  }

  @Property(seed = "1", tries = 30)
  void throughNewSettingsForgetsAndWrongClocksTheStepsSumToTheTotalsAndAlertsAlternate(
      @ForAll long seed) {
    Random random = new Random(seed);
    Supplier<String> settings =
        () ->
            "models: [{match: k, prior: {mean: 0.1, strength: 20}, memory: %s%s%s}]"
                .formatted(
                    List.of(
                            "all",
                            "adaptive",
                            "adaptive",
                            "{changeEvery: 1m}",
                            "{halfLife: 1h}",
                            "{window: 10m}")
                        .get(random.nextInt(6)),
                    random.nextInt(4) > 0 ? ", alerts: [{name: a, above: 0.2}]" : "",
                    random.nextInt(8) == 0 ? ", expireAfter: 1h" : "");
    String yaml = settings.get();
    Rig rig = new Rig(yaml, 2);
    rig.alertsWait = 1000;
    for (int turn = 0; turn < 500; turn++) {
      String arm = random.nextBoolean() ? "a" : "b";
      Instant time =
          Instant.ofEpochMilli(rig.now + 2000 - (long) Math.pow(10, random.nextDouble(10.5)));
      int trials = random.nextInt(40);
      switch (random.nextInt(40)) {
        case 0 -> {
          yaml = settings.get();
          rig.restart(yaml);
        }
        case 1 -> {
          rig.now -= random.nextLong(100_000_000);
          rig.restart(yaml);
        }
        case 2 -> rig.send(new Forget("k", random.nextInt(4) == 0 ? arm : "other"));
        case 3, 4 -> rig.caughtUp = !rig.caughtUp;
        case 5, 6, 7, 8 ->
            rig.send(
                Observation.of("k", false)
                    .withArm(arm)
                    .withTrialId("t" + turn % 5)
                    .withTime(Instant.ofEpochMilli(rig.now + random.nextInt(200_000))));
        case 9, 10, 11, 12 -> rig.send(Reward.of("t" + turn % 5));
        default ->
            rig.send(
                Observation.counted("k", turn / 50 % 2 == 0 ? trials / 20 : trials / 2, trials)
                    .withArm(arm)
                    .withTime(time));
      }
      rig.advance(Duration.ofMillis((long) Math.pow(10, random.nextDouble(1, 6))));
    }
    rig.caughtUp = true;
    IntStream.range(0, 5).forEach(turn -> rig.publish());

    for (String arm : List.of("a", "b")) {
      List<HistoryStep> steps = rig.history(ALL.withArm(arm));
      assertThat(
              steps.stream().mapToLong(HistoryStep::successes).sum()
                  + "/"
                  + steps.stream().mapToLong(HistoryStep::trials).sum())
          .isEqualTo(rig.counts().getOrDefault("k|" + arm, "0/0"));

      assertThat(
              rig.alerts.stream()
                  .filter(alert -> arm.equals(alert.arm()))
                  .map(alert -> alert.isFiring() ? "F" : "R")
                  .collect(Collectors.joining()))
          .matches("(FR)*F?");
    }
  }
}
