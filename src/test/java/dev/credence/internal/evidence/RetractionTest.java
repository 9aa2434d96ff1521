package dev.credence.internal.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.state.Rig;
import dev.credence.message.Alert;
import dev.credence.message.Event;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RetractionTest {
  private static final List<String> MEMORIES =
      List.of("all", "adaptive", "{halfLife: 2h}", "{window: 3h}");

  private static Rig rig(String memory) {
    return new Rig("models: [{match: k, memory: " + memory + "}]", 2);
  }

  private static Observation seen(long successes, long trials, long minute) {
    return Observation.counted("k", successes, trials).withTime(Rig.minute(minute));
  }

  @Property(tries = 120, seed = "1")
  void retractionsCommuteWithObservationsUnderEachMemoryAndInTheTimeline(@ForAll long seed) {
    Random random = new Random(seed);
    String memory = MEMORIES.get(random.nextInt(MEMORIES.size()));
    int minutes = random.nextBoolean() ? 5 : 2000;
    // A retraction does not turn the key's clock back, so the newest observation stays.
    List<Event> kept = new ArrayList<>(List.of(seen(1, 7, minutes)));
    List<Event> all = new ArrayList<>(kept);
    for (int i = 0; i < 40; i++) {
      int trials = 1 + random.nextInt(random.nextBoolean() ? 1 : 30);
      Observation one = seen(random.nextInt(trials + 1), trials, random.nextInt(minutes));
      all.add(one);
      if (random.nextBoolean()) {
        all.add(one.retracted());
      } else {
        kept.add(one);
      }
    }
    Collections.shuffle(all, random);

    Rig rig = rig(memory);
    for (int from = 0, to; from < all.size(); from = to) {
      to = Math.min(all.size(), from + 1 + random.nextInt(4));
      Snapshot shown = rig.send(all.subList(from, to)).publish().latest("k");
      assertThat(shown.successes()).isBetween(0L, shown.trials());
      if (random.nextInt(10) == 0) {
        rig.restart("models: [{match: k, memory: " + memory + "}]");
      }
    }

    Rig clean = rig(memory).send(kept).publish();
    assertThat(rig.counts()).isEqualTo(clean.counts());
    assertThat(rig.latest("k").estimate().mean())
        .isCloseTo(clean.latest("k").estimate().mean(), within(1e-9));
    assertThat(rig.history(HistoryQuery.of("k"))).isEqualTo(clean.history(HistoryQuery.of("k")));
  }

  @Example
  void aCorrectionIsARetractionAndThenTheRightEvent() {
    Observation wrong = seen(1, 1, 0).withTrialId("1");
    Rig rig = rig("all").send(wrong, seen(0, 1, 0).withTrialId("2")).publish();
    assertThat(rig.send(wrong.retracted(), wrong.retracted()).publish().counts())
        .containsEntry("k", "0/1");
    rig.restart("");
    assertThat(rig.send(wrong.retracted(), seen(0, 1, 0).withTrialId("1")).publish().counts())
        .containsEntry("k", "0/2");
    assertThat(rig.rejects).isEmpty();
  }

  @Example
  void aRetractionTakesBackItsTrialsRewardAndTime() {
    Rig rig =
        rig("all")
            .send(
                seen(0, 1, 0).withTrialId("1"),
                seen(0, 5, 9),
                Reward.of("1").withTime(Rig.minute(1)))
            .publish();
    rig.send(Observation.of("k", false).withTrialId("1").retracted()).publish();
    assertThat(rig.history(HistoryQuery.of("k")))
        .extracting(HistoryStep::start, HistoryStep::successes, HistoryStep::trials)
        .containsExactly(tuple(Rig.minute(9), 0L, 5L));
    assertThat(rig.send(seen(0, 1, 0).withTrialId("1")).publish().counts())
        .containsEntry("k", "0/6");
  }

  @Example
  void aTrialThatIsNoLongerKeptCanStillBeCorrected() {
    Observation wrong = seen(1, 1, 0).withTrialId("1");
    Rig rig = rig("all").send(wrong).advance(Duration.ofDays(1));
    assertThat(rig.pendingTrials()).isZero();
    assertThat(
            rig.send(wrong.retracted(), wrong.retracted(), seen(0, 1, 0).withTrialId("1"))
                .publish()
                .counts())
        .containsEntry("k", "0/1");
  }

  @Example
  void oneWithNoTimeComesOutOfTheNewestStepsThatHaveSuchTrials() {
    Rig rig =
        rig("all")
            .send(seen(3, 10, 0), seen(0, 10, 14_390), Observation.counted("k", 2, 2).retracted())
            .publish();
    List<HistoryStep> steps = rig.history(HistoryQuery.of("k"));
    assertThat(
            steps.stream().mapToLong(HistoryStep::successes).sum()
                + "/"
                + steps.stream().mapToLong(HistoryStep::trials).sum())
        .isEqualTo("1/18");
  }

  @Example
  void anAlertThatAMistakeRaisedResolvesWhenItIsCorrected() {
    for (String memory : MEMORIES) {
      Rig rig =
          new Rig(
              "models: [{match: k, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}], memory: "
                  + memory
                  + "}]");
      rig.send(seen(5, 2000, 0), seen(200, 200, 1))
          .publish()
          .send(seen(200, 200, 1).retracted(), seen(0, 200, 1))
          .publish();
      assertThat(rig.alerts)
          .as(memory)
          .extracting(Alert::state)
          .containsExactly(Alert.FIRING, Alert.RESOLVED);
    }
  }
}
