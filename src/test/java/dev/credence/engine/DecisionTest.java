package dev.credence.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.format.JsonInput;
import dev.credence.format.JsonOutput;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Observation;
import dev.credence.message.Picker;
import dev.credence.message.Reason;
import dev.credence.message.Request;
import dev.credence.message.Weights;
import dev.credence.probability.ChiSquare;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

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
    assertThat(new Rig("").send(Request.of("k")).refusals)
        .extracting(Refusal::reason)
        .containsExactly(Reason.NO_CHOICES);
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
}
