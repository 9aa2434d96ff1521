package dev.credence.internal.decision;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.output.JsonInput;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.state.Rig;
import dev.credence.message.Alert;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Observation;
import dev.credence.message.Picker;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Weights;
import dev.credence.probability.ChiSquare;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionTest {
  private static final String GRID =
      "seed: 7\nmodels: [{match: k, grid: [0.25, 0.5, 0.75], decisions: {arms: [b, a], explore: 0.2}}]";

  @Test
  void eachArmsShareAgreesWithItsLoggedProbabilityAndWithALocalDraw() {
    Rig rig = new Rig(GRID).send(Observation.counted("k", 2, 3).withArm("a")).publish();
    rig.send(IntStream.range(0, 100_000).mapToObj(i -> Request.of("k").withId("r-" + i)).toList());

    Map<String, Double> logged =
        rig.decisions.stream()
            .collect(Collectors.toMap(Decision::choice, Decision::probability, (one, same) -> one));
    assertThat(logged.get("a")).isCloseTo(0.2 / 2 + 0.8 * 0.6, within(1e-12));
    ChiSquare.assertFits(rig.decisions.stream().map(Decision::choice).toList(), logged);
    Picker local =
        JsonInput.decode(JsonOutput.encode(requireNonNull(rig.weights.get("k"))), Weights.class)
            .picker(7);
    assertThat(rig.decisions)
        .allMatch(decision -> local.pick(decision.id()).choice().equals(decision.choice()));
  }

  @Test
  void aDrawDoesNotDependOnTheOrderOfTheArmsOrOnTheIdOfAStickyRequest() {
    Rig rig = new Rig("");
    for (int i = 0; i < 50; i++) {
      Request request = Request.of("k").withId("r" + i).withArms(List.of("x", "y", "z"));
      rig.decisions.clear();
      rig.send(
          request,
          request.withArms(List.of("z", "x", "y", "x")),
          request.withStickyKey("u" + i),
          request.withStickyKey("u" + i).withId("other"));
      assertThat(rig.decisions.get(1)).isEqualTo(rig.decisions.get(0));
      assertThat(rig.decisions.get(3).choice()).isEqualTo(rig.decisions.get(2).choice());
    }
  }

  @Test
  void aRequestWaitsThroughACrashForTheObservationsSentBeforeIt() {
    Rig rig = new Rig(GRID);
    rig.caughtUp = false;
    rig.send(Request.of("k").explained()).publish().restart(GRID);
    assertThat(rig.send(Observation.counted("k", 2, 3).withArm("a")).publish().decisions).isEmpty();
    rig.caughtUp = true;
    assertThat(rig.publish().publish().decisions).hasSize(1);
    assertThat(requireNonNull(rig.decisions.get(0).choices()).get(0).pBest())
        .isCloseTo(0.6, within(1e-12));
  }

  @Test
  void aRequestWithNothingToChooseAmongIsRefused() {
    assertThat(new Rig("").send(Request.of("k")).rejects)
        .extracting(Reject::reason)
        .containsExactly(Reason.NO_CHOICES.code());
  }

  @Test
  void actionsByLevelFollowThePosterior() {
    Rig rig =
        new Rig(
            """
            models:
              - match: k
                grid: [0.25, 0.5, 0.75]
                prior: uniform
                levels: [{name: low, upTo: 0.25}, {name: medium, upTo: 0.5}, {name: high}]
                decisions:
                  onUpdate: true
                  actions:
                    - {name: skip, weight: {low: 9, medium: 1}}
                    - {name: sample, weight: {low: 1, medium: 3, high: 1}, value: {parts: 50, on: 010, why: "7"}}
                    - {name: all, weight: {high: 4}}
            """);
    rig.send(Observation.counted("k", 2, 3)).publish();
    List<Choice> choices = requireNonNull(rig.weights.get("k")).choices();
    assertThat(choices.stream().mapToDouble(Choice::probability).toArray())
        .containsExactly(new double[] {0.235, 0.405, 0.36}, within(1e-12));
    assertThat(choices.get(1).value()).isEqualTo("{\"on\":\"010\",\"parts\":50,\"why\":\"7\"}");
    assertThat(rig.latest("k").estimate().expectedRank()).isCloseTo(2.3, within(1e-12));
    assertThat(rig.decisions).extracting(Decision::trigger).containsExactly("update");
  }

  @Test
  void aParcelOfRequestsIsAnsweredInSlicesWithEachOnce() {
    Rig rig = new Rig(GRID);
    rig.caughtUp = false;
    rig.send(Request.of("k").withId("1"), Request.of("k").withId("2"), Request.of("k").withId("3"));
    rig.caughtUp = true;
    assertThat(rig.advance(Duration.ZERO, () -> rig.decisions.isEmpty()).decisions).hasSize(1);
    rig.restart(GRID);
    assertThat(rig.publish().decisions).extracting(Decision::id).containsExactly("1", "2", "3");
  }

  private static List<Choice> withAStrayArm(String model, int trials) {
    Rig rig =
        new Rig("models: [{match: k, " + model + "}]")
            .send(
                Observation.counted("k", 5000, 100_000).withArm("a"),
                Observation.counted("k", 3000, 100_000).withArm("b"),
                Observation.counted("k", trials / 2, trials).withArm("stray"));
    return requireNonNull(rig.publish().weights.get("k")).choices();
  }

  @Test
  void aNewArmGetsAnEvenShareAndTheRestGoesToTheBestOfTheOthers() {
    List<Choice> choices = withAStrayArm("memory: all", 1);
    assertThat(choices.stream().mapToDouble(Choice::probability).toArray())
        .containsExactly(new double[] {2 / 3.0, 0, 1 / 3.0}, within(1e-6));
    assertThat(choices).extracting(Choice::isNew).containsExactly(false, false, true);
    assertThat(choices.get(2).pBest()).isCloseTo(0.9025, within(0.002));
    assertThat(choices.get(0).pBestTried()).isCloseTo(1, within(1e-6));
    assertThat(
            withAStrayArm("decisions: {explore: 0.3}", 1).stream()
                .mapToDouble(Choice::probability)
                .toArray())
        .containsExactly(new double[] {2 / 3.0 - 0.1, 0.1, 1 / 3.0}, within(1e-6));
  }

  @Test
  void anArmIsNewOnlyUnderTheDefaultPriorAndUntilItHasEnoughTrials() {
    assertThat(withAStrayArm("grid: auto", 74).get(2).isNew()).isTrue();
    assertThat(
            List.of(
                withAStrayArm("grid: auto", 75),
                withAStrayArm("prior: uniform", 1),
                withAStrayArm("grid: {from: 0, to: 1, points: 101}", 1)))
        .allSatisfy(choices ->
            assertThat(choices.get(2))
                .matches(stray -> !stray.isNew() && stray.probability() > 0.85));
  }

  @Property(seed = "1", tries = 100)
  void noNewArmPassesAnEvenShareAndTheProbabilitiesSumToOne(@ForAll long seed) {
    Random random = new Random(seed);
    int arms = 2 + random.nextInt(12);
    Rig rig =
        new Rig(
            "models: [{match: k, decisions: {goal: %s}}]"
                .formatted(random.nextBoolean() ? "max" : "min"));
    rig.send(Observation.counted("k", 10, 20 + random.nextInt(2000)));
    for (int arm = 0; arm < arms; arm++) {
      int trials = random.nextInt(1 << random.nextInt(12));
      rig.send(
          Observation.counted("k", random.nextInt(1 + trials / 10), trials).withArm("a" + arm));
    }
    List<Choice> choices = requireNonNull(rig.publish().weights.get("k")).choices();
    assertThat(choices.stream().mapToDouble(Choice::probability).sum()).isCloseTo(1, within(1e-12));
    assertThat(choices).allMatch(arm -> !arm.isNew() || arm.probability() <= 1.0 / arms + 1e-12);
  }

  @ParameterizedTest
  @CsvSource({"60,500,inspect-all", "0,5000,skip-lot"})
  void theShippedSamplingPlanSkipsNoLotWhileItsAlertFires(int flagged, int parts, String likeliest)
      throws IOException {
    Rig rig =
        new Rig(Files.readString(Path.of("config/defects.yaml")))
            .send(
                Observation.counted("plant-a", flagged, parts),
                Observation.counted("plant-b", 78, 1680))
            .publish();
    assertThat(
            Collections.max(
                    requireNonNull(rig.weights.get("plant-a")).choices(),
                    Comparator.comparingDouble(Choice::probability))
                .choice())
        .isEqualTo(likeliest);
    assertThat(rig.alerts).extracting(Alert::key).contains("plant-b");
    assertThat(requireNonNull(rig.weights.get("plant-b")).choices().get(0).probability())
        .isLessThan(1e-6);
  }
}
