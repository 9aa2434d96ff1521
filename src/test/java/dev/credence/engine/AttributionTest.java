package dev.credence.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Reward;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttributionTest {
  private static final String WINDOW = "attribution: {window: 10m}";

  private static Observation impression(String key, String id, long minute) {
    return Observation.of(key, false).withTrialId(id).withTime(Rig.minute(minute));
  }

  private static Reward click(String id, long minute) {
    return Reward.of(id).withTime(Rig.minute(minute));
  }

  @Test
  void aRewardMatchesWithinTheWindowAndTheOthersAreRefusedWhenAllIsQuiet() {
    Rig rig =
        new Rig(WINDOW)
            .send(click("1", 10), click("2", 11))
            .send(impression("k", "1", 0), impression("k", "2", 0), impression("k", "3", 0));
    assertThat(rig.publish().counts()).containsEntry("k", "1/3");
    assertThat(rig.advance(Duration.ofMinutes(13)).refusals)
        .extracting(Refusal::event)
        .containsExactly(click("2", 11));
    assertThat(rig.pendingTrials()).isZero();
  }

  @Test
  void aKeyNarrowsARewardEvenIfTheOtherTrialComesLater() {
    Rig rig =
        new Rig(WINDOW)
            .send(
                impression("k", "1", 0),
                impression("k", "2", 0),
                click("1", 1),
                new Reward("2", "other", null, Rig.minute(1)));
    assertThat(
            rig.send(impression("other", "1", 0), impression("other", "2", 0)).publish().counts())
        .isEqualTo(Map.of("k", "1/2", "other", "2/2"));
  }

  @Test
  void theSameIdOutsideTheWindowIsAnotherTrial() {
    assertThat(
            new Rig(WINDOW)
                .send(impression("k", "1", 0), impression("k", "1", 11), click("1", 12))
                .publish()
                .counts())
        .containsEntry("k", "1/2");
  }

  @Test
  void nothingIsDroppedWhileInputRemainsUnread() {
    Rig rig = new Rig(WINDOW).send(click("1", 1));
    rig.caughtUp = false;
    rig.advance(Duration.ofDays(3)).restart(WINDOW);
    assertThat(rig.publish().send(impression("k", "1", 0)).publish().counts())
        .containsEntry("k", "1/1");
  }

  @Test
  void aRewardForAForgottenTrialChangesNothing() {
    Rig rig = new Rig(WINDOW).send(impression("k", "counted", 0)).publish();
    rig.send(impression("k", "overtaken", 0), new Forget("k", null), impression("k", "after", 0))
        .restart(WINDOW);
    assertThat(rig.publish().send(click("counted", 1), click("overtaken", 1)).publish().counts())
        .containsEntry("k", "0/1");
    assertThat(rig.send(click("after", 1)).publish().counts()).containsEntry("k", "1/1");
  }

  @Test
  void theStoreStopsGrowingUnderSteadyLoad() {
    Rig rig = new Rig(WINDOW);
    List<Integer> rows = new ArrayList<>();
    for (int minute = 0; minute < 60; minute++) {
      String batch = minute + "-";
      rig.send(
              IntStream.range(0, 100)
                  .mapToObj(i -> Observation.of("k", false).withTrialId(batch + i))
                  .toList())
          .advance(Duration.ofMinutes(1));
      rows.add(Rig.rows(rig.tables.get(0).get(2)).size());
    }
    assertThat(rows.subList(15, 60)).containsOnly(rows.get(15));
  }

  @Test
  void anIdThatIsSharedWithoutEndIsRefused() {
    Rig rig =
        new Rig(WINDOW)
            .send(IntStream.range(0, 502).mapToObj(i -> impression("k" + i, "null", 0)).toList());
    assertThat(rig.publish().snapshots).hasSize(500);
    assertThat(rig.refusals)
        .extracting(Refusal::reason)
        .containsExactly(Reason.TOO_LARGE, Reason.TOO_LARGE);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 40_000, Long.MAX_VALUE})
  void everyTrialIsFoundAgainWhetherOrNotTheIndexHasRoomForIt(long heapBudget) {
    Rig rig = new Rig(WINDOW);
    rig.heapBudget = heapBudget;
    rig.restart(WINDOW);
    List<Observation> views =
        IntStream.range(0, 20_000).mapToObj(i -> impression("k", "t" + i, 0)).toList();
    rig.send(views).advance(Duration.ofMinutes(5)).restart(WINDOW);
    rig.send(views).send(IntStream.range(0, 10_000).mapToObj(i -> click("t" + 2 * i, 1)).toList());
    assertThat(rig.advance(Duration.ofMinutes(20)).counts()).containsEntry("k", "10000/20000");
    assertThat(rig.refusals).isEmpty();
    assertThat(Rig.rows(rig.tables.get(0).get(2))).as("only the queue's bounds remain").hasSize(1);
  }
}
