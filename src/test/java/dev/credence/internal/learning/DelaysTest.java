package dev.credence.internal.learning;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.state.Rig;
import dev.credence.internal.state.Study;
import dev.credence.message.Alert;
import dev.credence.message.Choice;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rewards that are still to come. */
class DelaysTest {
  private static final Instant NOW = Instant.ofEpochMilli(new Rig("").now);

  private static Instant ago(double minutes) {
    return NOW.minusMillis((long) (minutes * 60_000));
  }

  /**
   * Returns an old arm and one that is five minutes old, both at 20%, whose clicks come after ten
   * minutes on average.
   */
  private static Study clicks() {
    Study study = new Study(1);
    study.show("old", 0.2, 20_000, ago(120), NOW, CoverageTest.delays("long"), NOW);
    study.show("young", 0.2, 5000, ago(5), NOW, CoverageTest.delays("long"), NOW);
    return study;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "memory: all",
        "memory: adaptive",
        "memory: {halfLife: 10m}",
        "memory: {window: 30m}",
        "prior: learned",
        "grid: {from: 0, to: 1, points: 201}"
      })
  void aYoungArmHasItsTrueRateInAFileAndInTheService(String setting) {
    String yaml = "models: [{match: '*', " + setting + "}]";
    Study study = clicks();
    Rig service = new Rig(yaml, 3).send(study.events).publish().publish().publish().publish();
    for (Rig rig : List.of(study.analyze(yaml), service)) {
      Snapshot young = rig.latest("young");
      assertThat(young.trials()).isEqualTo(5000);
      assertThat(young.successes()).isLessThan(260);
      assertThat(young.estimate().mean()).isCloseTo(0.2, within(0.025));
      assertThat(young.successes() + requireNonNull(young.pending()))
          .isCloseTo(1000, within(125.0));
      assertThat(Study.holds(rig.latest("old"), 0.2)).isTrue();
      assertThat(rig.latest("old").changedAt()).isNull();
    }
    List<HistoryStep> steps =
        service.history(HistoryQuery.of("young").withStep(Duration.ofHours(1)));
    assertThat(steps)
        .singleElement()
        .satisfies(step -> assertThat(step.mean()).isCloseTo(0.2, within(0.025)));
  }

  @Test
  void aQuietArmIsPublishedAsItMaturesAndEndsWithThePlainPosteriorThroughRestarts() {
    Rig rig = new Rig("", 2).send(clicks().events).learn();
    rig.published.clear();
    List<Double> means = new ArrayList<>();
    for (int minute = 0; minute < 65; minute++) {
      if (minute % 7 == 3) {
        rig.restart("");
      }
      means.add(rig.advance(Duration.ofMinutes(1)).latest("young").estimate().mean());
    }
    Snapshot last = rig.latest("young");

    assertThat(means).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(rig.published.stream().filter(each -> each.startsWith("young")).count())
        .isBetween(4L, 30L);
    assertThat(last.pending()).isNull();
    assertThat(last.estimate())
        .isEqualTo(
            new Rig("")
                .send(Observation.counted("k", last.successes(), 5000))
                .publish()
                .latest("k")
                .estimate());
    assertThat(rig.query("young").snapshots().get(0).estimate()).isEqualTo(last.estimate());
    rig.published.clear();
    assertThat(rig.advance(Duration.ofHours(5)).learn().published).isEmpty();
    assertThat(rig.tables)
        .allSatisfy(own -> assertThat(Rig.rows(own.get(1))).allMatch(row -> row.key().length == 1));
  }

  @Test
  void trialsDoNotAgeWhileTheInputIsUnread() {
    Rig rig = new Rig("").send(clicks().events).learn();
    Snapshot before = rig.latest("young");
    rig.caughtUp = false;
    rig.advance(Duration.ofHours(2)).learn();
    assertThat(rig.latest("young")).isEqualTo(before);
    rig.caughtUp = true;
    assertThat(rig.learn().latest("young").pending()).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {99, 100})
  void delaysCountFromAHundredRewards(int rewards) {
    Study study = new Study(1);
    study.show("old", 1, rewards, ago(200), ago(100), random -> 7, NOW);
    study.show("young", 0, 100, ago(1), NOW, random -> 7, NOW);
    assertThat(study.analyze("").latest("young").pending() != null).isEqualTo(rewards == 100);
  }

  @Test
  void idsThatOnlyKeepDuplicatesOutChangeNothing() {
    Rig rig =
        new Rig("")
            .send(
                IntStream.range(0, 1000)
                    .mapToObj(i -> Observation.of("k", i % 2 == 0).withTrialId("t" + i))
                    .toList())
            .learn();
    assertThat(rig.latest("k").pending()).isNull();
    assertThat(rig.pools("k")).containsExactly(Pool.EMPTY);
  }

  @Test
  void aModelWhoseTrialsAreAllYoungAllowsForDelaysThatItHasYetToSee() {
    Study study = new Study(1);
    for (int arm = 0; arm < 100; arm++) {
      study.truth.put("k" + arm, 0.05);
      study.show(
          "k" + arm, 0.05, 2000, ago(10), NOW, random -> -7 * Math.log(random.nextDouble()), NOW);
    }
    assertThat(study.coverage("")).isGreaterThan(0.9);
  }

  @Test
  void aFileThatEndsAfterItsLastRewardGivesThePlainPosterior() {
    Study study = new Study(1);
    study.show("k", 0.5, 2000, ago(3), ago(2), random -> random.nextDouble(0, 2), NOW);
    Snapshot snapshot = study.analyze("").latest("k");
    assertThat(snapshot.estimate().mean()).isCloseTo(snapshot.successes() / 2000.0, within(0.01));
  }

  @ParameterizedTest
  @ValueSource(strings = {"adaptive", "{halfLife: 20m}"})
  void lateClicksRaiseNoAlertButClicksThatNeverComeDo(String memory) {
    Rig rig =
        new Rig(
            "models: [{match: '*', memory: %s, prior: {mean: 0.2, strength: 20}, alerts: [{name: low, below: 0.1}]}]"
                .formatted(memory));
    Study study = clicks();
    rig.send(study.events.subList(0, 20_000))
        .learn()
        .send(study.events.subList(20_000, study.events.size()));
    rig.send(
            IntStream.range(0, 200)
                .mapToObj(i -> Observation.of("dead", false).withTrialId("dead" + i))
                .toList())
        .learn();
    assertThat(rig.alerts).isEmpty();
    assertThat(rig.advance(Duration.ofMinutes(8)).publish().alerts)
        .extracting(Alert::key)
        .contains("dead");
  }

  @Test
  void anArmWhoseTrialsAreAllStillWaitingIsNew() {
    Study study = new Study(1);
    study.show("page", 0.05, 20_000, ago(120), NOW, random -> 7, NOW);
    Rig rig =
        new Rig("")
            .send(
                study.events.stream()
                    .map(event -> event instanceof Observation seen ? seen.withArm("old") : event)
                    .toList())
            .learn();
    rig.send(
            IntStream.range(0, 500)
                .mapToObj(i -> Observation.of("page", false).withArm("fresh").withTrialId("f" + i))
                .toList())
        .learn();
    assertThat(requireNonNull(rig.weights.get("page")).choices())
        .extracting(Choice::choice, Choice::isNew, choice -> Math.round(100 * choice.probability()))
        .containsExactly(tuple("fresh", true, 50L), tuple("old", false, 50L));
  }

  @Property(tries = 10, seed = "1")
  void everyRewardsDelayCountsOnceWhateverTheOrderAndTheCrashes(@ForAll long seed) {
    Random random = new Random(seed);
    Study study = new Study(seed);
    IntStream.range(0, 5)
        .forEach(key ->
            study.show(
                "k" + key, 0.3, 400, ago(300), ago(200), CoverageTest.delays("two-humped"), NOW));
    long rewards = study.events.stream().filter(Reward.class::isInstance).count();
    Collections.shuffle(study.events, random);
    Rig rig = new Rig("", 1 + random.nextInt(4));
    for (int from = 0; from < study.events.size(); from += 100) {
      rig.send(study.events.subList(from, Math.min(from + 100, study.events.size())))
          .advance(Duration.ofMillis(random.nextInt(700)));
      if (random.nextInt(3) == 0) {
        rig.restart("");
      }
    }
    assertThat(rig.learn().pools("k0"))
        .allSatisfy(pool -> {
          assertThat(pool.rewards()).isEqualTo(rewards);
          assertThat(requireNonNull(pool.delays()).shareAt(10 * 60_000))
              .isCloseTo(0.5, within(0.08));
        });
  }

  @Test
  void delaysThatHaveChangedAreLearnedAgain() {
    DelayCounts counts = new DelayCounts();
    long day = Duration.ofDays(1).toMillis();
    for (long time = 0; time < 100 * day; time += day / 1000) {
      counts.addReward(time, time < 90 * day ? 1000 : 600_000);
    }
    Delays delays = requireNonNull(counts.ladderAt(100 * day, 3_600_000, 2000).delays(3_600_000));
    assertThat(delays.shareAt(60_000)).isLessThan(0.01);
  }

  @Test
  void keysWhoseOutcomesComeWithTheirTrialsNeitherWaitNorChangeTheDelays() {
    Study study = clicks();
    IntStream.range(0, 10_000)
        .forEach(part ->
            study.events.add(
                Observation.of("line", part % 10 < 3)
                    .withTrialId("p" + part)
                    .withTime(ago(part / 1000.0))));
    Rig rig = study.analyze("");
    assertThat(rig.latest("young").estimate().mean()).isCloseTo(0.2, within(0.025));
    assertThat(rig.latest("line").estimate().mean()).isCloseTo(0.3, within(0.001));
    assertThat(rig.latest("line").pending()).isNull();
  }

  @Test
  void aRestartKeepsTheDelaysBeforeItKnowsHowFarTheInputIsRead() {
    Rig rig = new Rig("", 2).send(clicks().events).learn();
    rig.caughtUp = false;
    rig.restart("");
    assertThat(rig.learn().latest("young").estimate().mean()).isCloseTo(0.2, within(0.025));
  }

  @Test
  void anArmThatSeemsMatureWhileItsRewardsAreInABacklogRaisesNoAlert() {
    Rig rig =
        new Rig(
                "models: [{match: '*', memory: all, prior: {mean: 0.2, strength: 20}, alerts: [{name: low, below: 0.1}]}]")
            .send(clicks().events)
            .learn();
    rig.send(
            IntStream.range(0, 200)
                .mapToObj(i -> Observation.of("late", false).withTrialId("late" + i).withTime(NOW))
                .toList())
        .learn();
    rig.caughtUp = false;
    rig.advance(Duration.ofHours(1))
        .send(Observation.of("other", false).withTrialId("newest"))
        .learn();
    rig.send(
                IntStream.range(0, 40)
                    .mapToObj(i -> Reward.of("late" + i).withTime(ago(-10)))
                    .toList())
            .caughtUp =
        true;
    assertThat(rig.learn().alerts).extracting(Alert::key).containsExactly("young");
  }

  @Test
  void theYoungTrialsOfTheMinuteOfAJumpCountAsYoung() {
    Study study = clicks();
    study.show("jumps", 0.02, 20_000, ago(120), ago(3), CoverageTest.delays("long"), NOW);
    study.show("jumps", 0.6, 6000, ago(3), NOW, CoverageTest.delays("long"), NOW);
    Snapshot jumped = study.analyze("models: [{match: '*', memory: adaptive}]").latest("jumps");
    assertThat(jumped.changedAt()).isEqualTo(ago(3));
    assertThat(requireNonNull(jumped.effective()).trials()).isCloseTo(6000, within(30.0));
    assertThat(Study.holds(jumped, 0.6)).isTrue();
  }
}
