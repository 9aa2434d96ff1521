package dev.credence.internal.learning;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.state.Rig;
import dev.credence.internal.state.Study;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.message.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LearnedPriorTest {
  private static final String LEARNED = "models: [{match: '*', prior: learned}]";

  private static String learned(String more) {
    return "models: [{match: '*', prior: learned, " + more + "}]";
  }

  /** Returns 200 lines with rates near 1%. */
  private static Study lines() {
    Study study = new Study(1);
    IntStream.range(0, 200)
        .forEach(line -> study.count("line" + line, null, study.beta(0.01, 2000), 1000));
    return study;
  }

  private static double mean(Rig rig, String recordKey) {
    return rig.latest(recordKey).estimate().mean();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "grid: auto",
        "memory: adaptive",
        "memory: {halfLife: 1h}",
        "memory: {window: 1h}",
        "grid: {from: 0, to: 1, points: 1001}",
        "grid: {from: 0.0001, to: 0.9, points: 60, scale: log}"
      })
  void aSparseKeyBorrowsAndOneFarFromTheRestKeepsItsRate(String setting) {
    Study study = lines();
    study.events.addAll(
        List.of(
            Observation.counted("thin", 0, 2),
            Observation.counted("odd", 100, 200),
            Observation.counted("bad", 159, 3000)));
    for (Rig rig :
        List.of(
            study.analyze(learned(setting)),
            new Rig(learned(setting), 3).send(study.events).learn())) {
      assertThat(mean(rig, "thin")).isCloseTo(0.01, within(0.002));
      assertThat(rig.latest("thin").estimate().mostlyPrior()).isTrue();
      assertThat(requireNonNull(rig.latest("thin").prior()).mean()).isCloseTo(0.01, within(0.001));
      assertThat(mean(rig, "odd")).isCloseTo(0.5, within(0.02));
      assertThat(mean(rig, "bad")).isCloseTo(0.053, within(0.003));
    }
  }

  @Test
  void withNothingToLearnFromItIsUniform() {
    Rig rig = new Rig(LEARNED).send(Observation.counted("k", 7, 10)).learn();
    assertThat(rig.latest("k").estimate())
        .isEqualTo(
            new Rig("").send(Observation.counted("k", 7, 10)).publish().latest("k").estimate());
    assertThat(rig.latest("k").prior()).isEqualTo(new Snapshot.Prior(0.5, 2));
    assertThat(rig.published).hasSize(1);
  }

  @Test
  void itIsRightAtThreePerMillion() {
    Study study = new Study(1);
    IntStream.range(0, 100)
        .forEach(line ->
            study.events.add(Observation.counted("line" + line, 20 + line % 21, 10_000_000)));
    study.events.add(Observation.counted("thin", 0, 10));
    assertThat(mean(study.analyze(LEARNED), "thin")).isCloseTo(3e-6, within(2e-7));
  }

  @Test
  void itLearnsTheTrueRatesThroughAnImperfectInspection() {
    Study study = new Study(1);
    IntStream.range(0, 200)
        .forEach(
            line -> study.count("line" + line, null, 0.02 + 0.88 * study.beta(0.01, 500), 5000));
    study.events.add(Observation.counted("thin", 0, 2));
    assertThat(
            mean(
                study.analyze(learned("inspection: {sensitivity: 0.9, specificity: 0.98}")),
                "thin"))
        .isCloseTo(0.01, within(0.0015));
  }

  @Test
  void aNewArmStartsFromItsSiblingsAndAnOddSiblingMisleadsNoOther() {
    Study study = new Study(1);
    for (int key = 0; key < 200; key++) {
      double rate = study.beta(0.03, 60);
      for (int arm = 0; arm < 4; arm++) {
        study.count("k" + key, "a" + arm, study.beta(rate, 3000), 2000);
      }
    }
    Rig rig = new Rig(LEARNED, 2).send(study.events);
    for (String key : List.of("good", "mixed")) {
      IntStream.range(0, 4)
          .forEach(arm -> rig.send(Observation.counted(key, 400, 5000).withArm("a" + arm)));
    }
    rig.send(Observation.counted("mixed", 3000, 5000).withArm("odd")).learn();
    rig.send(
        Request.of("good").withArms(List.of("new")).explained(),
        Request.of("unseen").withArms(List.of("new")).explained());

    assertThat(rig.decisions)
        .extracting(
            Decision::key,
            decision ->
                Math.round(100 * requireNonNull(requireNonNull(decision.choices()).get(0).mean())))
        .containsExactlyInAnyOrder(tuple("good", 8L), tuple("unseen", 3L));
    assertThat(mean(rig, "mixed|odd")).isCloseTo(0.6, within(0.01));
    assertThat(mean(rig, "mixed|a0")).isCloseTo(0.08, within(0.003));
  }

  @Test
  void queriesAndDecisionsFollowThePoolAtOnceButAQuietArmIsPublishedOnlyIfItMoves() {
    Rig rig =
        new Rig(LEARNED, 3)
            .send(
                Observation.counted("thin", 0, 2).withArm("a"),
                Observation.counted("sure", 10_000, 1_000_000))
            .learn();
    Request request = Request.of("thin").explained();
    rig.send(request).published.clear();
    rig.send(lines().events).learn().send(request);

    assertThat(rig.published).contains("thin|a 2").doesNotContain("sure 1000000");
    assertThat(rig.decisions)
        .extracting(decision -> requireNonNull(decision.choices()).get(0).mean())
        .satisfiesExactly(
            before -> assertThat(before).isGreaterThan(0.03),
            after -> assertThat(after).isLessThan(0.012));
    assertThat(rig.query("sure").snapshots().get(0).prior())
        .isNotEqualTo(rig.latest("sure").prior())
        .isEqualTo(rig.query("line1").snapshots().get(0).prior());
    rig.published.clear();
    assertThat(rig.learn().published).isEmpty();
  }

  @Test
  void aForgottenKeyLeavesThePool() {
    Rig rig =
        new Rig(LEARNED, 2).send(lines().events).send(Observation.counted("thin", 0, 2)).learn();
    rig.send(IntStream.range(0, 200).mapToObj(line -> new Forget("line" + line, null)).toList())
        .learn();
    assertThat(mean(rig, "thin")).isCloseTo(0.25, within(0.001));
  }

  @Test
  void otherKeysAloneRaiseNoAlertAndNoneIsJudgedBeforeTheFirstPool() {
    String yaml = learned("memory: all, alerts: [{name: high, above: LIMIT}]");
    Study study = lines();
    study.events.addAll(
        List.of(
            Observation.counted("clean", 0, 20),
            Observation.counted("unlucky", 1, 2),
            Observation.counted("bad", 159, 3000)));
    for (Function<String, Rig> run :
        List.<Function<String, Rig>>of(
            study::analyze, settings -> new Rig(settings, 3).send(study.events).learn())) {
      assertThat(run.apply(yaml.replace("LIMIT", "0.02")).alerts)
          .extracting(Alert::key)
          .containsExactly("bad");
      assertThat(run.apply(yaml.replace("LIMIT", "0.0001")).alerts)
          .extracting(Alert::key)
          .contains("line1")
          .doesNotContain("clean");
    }
  }

  @Property(tries = 15, seed = "1")
  void everyShardEndsWithTheFilesPoolWhateverTheOrderAndTheCrashes(@ForAll long seed) {
    Random random = new Random(seed);
    Study study = lines();
    double expected = requireNonNull(study.analyze(LEARNED).latest("line1").prior()).strength();
    Collections.shuffle(study.events, random);
    Rig rig = new Rig(LEARNED, 1 + random.nextInt(4));
    for (int from = 0; from < 200; from += 20) {
      rig.send(study.events.subList(from, from + 20))
          .advance(Duration.ofMillis(random.nextInt(1500)));
      if (random.nextBoolean()) {
        rig.restart(LEARNED);
      }
    }
    assertThat(Set.copyOf(rig.learn().pools("line1")))
        .singleElement()
        .satisfies(pool -> {
          assertThat(pool.keys()).isEqualTo(200);
          assertThat(pool.prior().strength()).isCloseTo(expected, within(1e-6 * expected));
        });
  }

  @Test
  void theSampleIsBoundedAndDoesNotDependOnTheOrder() {
    List<Integer> keys = new ArrayList<>(IntStream.range(0, 20_000).boxed().toList());
    Set<Map<List<Counts>, Integer>> tallies = new HashSet<>();
    for (int order = 0; order < 2; order++) {
      Collections.shuffle(keys, new Random(order));
      KeySample sample = new KeySample(100);
      keys.forEach(key -> sample.offer("k" + key, () -> Map.of("", new Counts(0, 1 + key % 50))));
      tallies.add(sample.tally());
    }
    assertThat(tallies)
        .singleElement()
        .satisfies(tally ->
            assertThat(tally.values().stream().mapToInt(Integer::intValue).sum()).isEqualTo(800));
  }

  @Property(tries = 150, seed = "1")
  void extremeCountsGiveSoundPosteriors(@ForAll long seed) {
    Random random = new Random(seed);
    Study study = new Study(seed);
    int digits = random.nextInt(15);
    int kind = random.nextInt(4);
    for (int arm = random.nextInt(40); arm >= 0; arm--) {
      long trials = (long) Math.pow(10, digits * random.nextDouble()) - random.nextInt(2);
      double rate =
          kind < 2
              ? kind
              : kind == 2 ? random.nextInt(2) : Math.pow(random.nextDouble(), random.nextInt(12));
      study.events.add(
          Observation.counted("k" + random.nextInt(1 + arm), (long) (trials * rate), trials)
              .withArm("a" + arm)
              .withTime(Rig.minute(random.nextInt(10_000))));
    }
    String setting =
        List.of(
                "grid: auto",
                "memory: adaptive",
                "memory: {halfLife: 1m}",
                "grid: [0, 0.1, 0.5, 1]",
                "inspection: {sensitivity: 0.9, specificity: 0.9}")
            .get(random.nextInt(5));
    for (Snapshot snapshot : study.analyze(learned(setting)).snapshots.values()) {
      assertThat(snapshot.estimate().mean()).isBetween(0.0, 1.0);
      assertThat(
              requireNonNull(snapshot.estimate().probs()).stream()
                  .mapToDouble(Double::doubleValue)
                  .sum())
          .isCloseTo(1, within(1e-9));
      if (setting.equals("grid: auto") && snapshot.trials() > 1e7) {
        assertThat(snapshot.estimate().mean())
            .isCloseTo((double) snapshot.successes() / snapshot.trials(), within(1e-3));
      }
    }
  }

  @Test
  void aFewKeysWithNoSuccessAreNotTakenToHaveNone() {
    Study study = new Study(1);
    study.events.addAll(
        List.of(
            Observation.counted("a", 0, 100),
            Observation.counted("b", 1, 100),
            Observation.counted("c", 0, 100)));
    assertThat(study.analyze(LEARNED).latest("a").estimate().credibleInterval().high())
        .isBetween(0.012, 0.036);
  }

  @Test
  void aChangeToALearnedPriorJudgesNoAlertUnderTheUniformOne() {
    String yaml = learned("memory: all, alerts: [{name: high, above: 0.02}]");
    Rig rig =
        new Rig(yaml.replace("learned", "{mean: 0.01, strength: 200}"), 2)
            .send(lines().events)
            .send(Observation.counted("unlucky", 1, 3))
            .learn();
    rig.restart(yaml);
    assertThat(rig.learn().alerts).isEmpty();
    assertThat(rig.latest("unlucky").prior()).isNotNull();
  }
}
