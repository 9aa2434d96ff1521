package dev.credence.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.credence.internal.state.Rig;
import dev.credence.message.Alert;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fading never resolves an alert. */
class AlertRecoveryTest {
  private static final String ABOVE =
      "prior: {mean: 0.01, strength: 200}, alerts: [{name: a, above: 0.02}]";
  private static final long MONDAY = 61 * 60;

  private static String model(String memory, String alert) {
    return "models: [{match: k, memory: %s, %s}]".formatted(memory, alert);
  }

  private static Observation lot(long successes, long trials, long minute) {
    return Observation.counted("k", successes, trials).withTime(Rig.minute(minute));
  }

  private static List<String> states(Rig rig) {
    return rig.alerts.stream().map(Alert::state).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "1,1,false",
    "0,0,false",
    "0,3,false",
    "0,100,false",
    "11,500,false",
    "0,500,true",
    "5,500,true"
  })
  void afterAWeekendItTakesEnoughGoodTrials(int bad, int trials, boolean resolves) {
    for (String memory : List.of("{halfLife: 2h}", "{window: 8h}")) {
      for (boolean above : List.of(true, false)) {
        String yaml =
            model(
                memory,
                above
                    ? ABOVE
                    : "prior: {mean: 0.99, strength: 200}, alerts: [{name: a, below: 0.98}]");
        Rig rig = new Rig(yaml).send(lot(above ? 60 : 440, 500, 0)).publish();
        rig.restart(yaml);
        rig.send(lot(above ? bad : trials - bad, trials, MONDAY)).publish();
        assertThat(states(rig)).as(yaml).hasSize(resolves ? 2 : 1).startsWith("firing");
      }
    }
  }

  @Test
  void oneClickDoesNotResolveALowClickRate() {
    Rig rig =
        new Rig(
            model(
                "{halfLife: 2h}",
                "prior: {mean: 0.04, strength: 100}, alerts: [{name: a, below: 0.02}]"));
    rig.send(lot(2, 2000, 0)).publish().send(lot(1, 1, MONDAY)).publish();
    assertThat(states(rig)).containsExactly("firing");
    assertThat(states(rig.send(lot(8, 100, MONDAY)).publish()))
        .containsExactly("firing", "resolved");
  }

  @Test
  void goodTrialsThatWereTooFewOnFridayAreNoReasonOnMonday() {
    Rig rig = new Rig(model("{halfLife: 2h}", ABOVE));
    rig.send(lot(60, 500, 0))
        .publish()
        .send(lot(0, 300, 1))
        .publish()
        .send(lot(1, 1, MONDAY))
        .publish();
    assertThat(states(rig)).containsExactly("firing");
  }

  @Test
  void aSlowLineRecoversThroughCrashesThoughItsMemoryNeverHoldsEnough() {
    String yaml = model("{halfLife: 2h}", ABOVE);
    Rig rig = new Rig(yaml).send(lot(60, 500, 0)).publish().send(lot(3, 5, MONDAY)).publish();
    for (int hour = 1; hour <= 40; hour++) {
      rig.send(lot(0, 5, MONDAY + 60L * hour)).publish().restart(yaml);
    }
    assertThat(rig.alerts)
        .extracting(Alert::state, Alert::trials)
        .containsExactly(tuple("firing", 500L), tuple("resolved", 655L));
  }

  @Test
  void aBatchThatBeginsBadlyAndEndsWellResolves() {
    Rig rig = new Rig(model("{halfLife: 2h}", ABOVE)).send(lot(60, 500, 0)).publish();
    assertThat(states(rig.send(lot(200, 1000, 60), lot(2, 1000, MONDAY)).publish()))
        .containsExactly("firing", "resolved");
  }

  @Test
  void aHigherLimitResolvesWithNoNewTrials() {
    Rig rig = new Rig(model("{halfLife: 2h}", ABOVE)).send(lot(60, 500, 0)).publish();
    rig.restart(model("{halfLife: 2h}", ABOVE.replace("0.02", "0.2")));
    assertThat(states(rig.publish())).containsExactly("firing", "resolved");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{halfLife: 2h}", "{window: 8h}", "{changeEvery: 1h}"})
  void aBackfillOfOldGoodTrialsIsNoRecovery(String memory) {
    Rig rig =
        new Rig(model(memory, ABOVE))
            .send(lot(60, 500, 1000))
            .publish()
            .send(lot(1, 1, MONDAY))
            .publish();
    rig.send(lot(0, 5000, 0)).publish().send(lot(0, 5000, 0), lot(0, 1, MONDAY)).publish();
    assertThat(states(rig)).containsExactly("firing");
  }

  @Test
  void theTrialThatMakesEnoughResolvesOnlyIfItIsGood() {
    Rig rig = new Rig(model("{halfLife: 2h}", ABOVE)).send(lot(60, 500, 0)).publish();
    rig.send(lot(0, 149, MONDAY)).publish().send(lot(1, 1, MONDAY)).publish();
    assertThat(states(rig)).containsExactly("firing");
    assertThat(states(rig.send(lot(0, 1, MONDAY)).publish())).containsExactly("firing", "resolved");
  }

  @Test
  void lateClicksResolveALowClickRate() {
    Rig rig =
        new Rig(
            model(
                "{halfLife: 2h}",
                "prior: {mean: 0.04, strength: 100}, alerts: [{name: a, below: 0.02}]"));
    rig.send(
            IntStream.range(0, 1000)
                .mapToObj(i -> lot(0, 1, i / 100).withTrialId("t" + i))
                .toList())
        .publish();
    rig.send(
            IntStream.range(0, 50)
                .mapToObj(i -> Reward.of("t" + i).withTime(Rig.minute(10)))
                .toList())
        .publish();
    assertThat(states(rig)).containsExactly("firing", "resolved");
  }
}
