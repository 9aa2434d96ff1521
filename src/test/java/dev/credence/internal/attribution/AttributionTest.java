package dev.credence.internal.attribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.state.Rig;
import dev.credence.internal.storage.Section;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import dev.credence.message.Reward;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AttributionTest {
  private static final String WINDOW = "attribution: {window: 10m, grace: 150s}";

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
    assertThat(rig.advance(Duration.ofMinutes(13)).rejects)
        .extracting(Reject::value)
        .containsExactly(Rig.json(click("2", 11)));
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
    assertThat(rig.rejects)
        .extracting(Reject::reason)
        .containsExactly(Reason.TOO_LARGE.code(), Reason.TOO_LARGE.code());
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
    assertThat(rig.rejects).isEmpty();
    assertThat(Rig.rows(rig.tables.get(0).get(2))).as("only the queue's bounds remain").hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"1h,-5,1", "1h,-6,0", "1h,-45,0", "1h,60,1", "1h,61,0", "2m,-2,1", "2m,-3,0"})
  void aRewardMatchesFromJustBeforeItsTrialToTheWindowsEnd(
      String window, int delay, int successes) {
    Observation trial = impression("k", "1", 100);
    for (List<Event> order :
        List.of(
            List.<Event>of(trial, click("1", 100 + delay)),
            List.<Event>of(click("1", 100 + delay), trial))) {
      assertThat(new Rig("attribution: {window: " + window + "}").send(order).publish().counts())
          .containsEntry("k", successes + "/1");
    }
  }

  @Test
  void aRejectSaysWhetherATrialWasKept() {
    Rig rig =
        new Rig(WINDOW)
            .send(
                impression("k", "early", 45),
                impression("k", "late", 0),
                impression("k", "gone", 0));
    rig.advance(Duration.ofMinutes(10)).send(click("early", 0), click("late", 11)).restart(WINDOW);
    rig.advance(Duration.ofMinutes(3)).send(click("gone", 1)).advance(Duration.ofHours(1));
    assertThat(rig.rejects)
        .extracting(Reject::message)
        .satisfiesExactly(
            early -> assertThat(early).contains("45m before", "\"early\"", "at most 5m early"),
            late -> assertThat(late).contains("11m after", "\"late\"", "window of 10m"),
            gone ->
                assertThat(gone)
                    .contains(
                        "no trial with the id \"gone\" was kept", "12m30s", "attribution.grace"));
  }

  @Test
  void byDefaultAShortWindowWaitsFiveMinutesForALateReward() {
    Rig rig = new Rig("attribution: {window: 10s}").send(impression("k", "1", 0));
    assertThat(rig.advance(Duration.ofMinutes(5)).send(click("1", 0)).publish().counts())
        .containsEntry("k", "1/1");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE})
  void afterAForgetTheSameIdsCountAgainOnceAndOldRewardsDoNot(long heapBudget) {
    Rig rig = new Rig(WINDOW, 3);
    rig.heapBudget = heapBudget;
    rig.restart(WINDOW);
    List<Observation> parts =
        IntStream.range(0, 200)
            .mapToObj(i -> impression("k", "p" + i / 2, 0).withArm(i % 2 == 0 ? "a" : "b"))
            .toList();
    rig.send(parts).send(click("p1", 1), click("p2", 1)).publish();
    rig.send(new Forget("k", "a")).publish().restart(WINDOW);
    assertThat(rig.send(parts).send(parts).publish().counts())
        .isEqualTo(Map.of("k|a", "0/100", "k|b", "2/100"));
    assertThat(rig.send(click("p1", 1)).publish().counts()).containsEntry("k|a", "1/100");

    rig.advance(Duration.ofDays(1)).advance(Duration.ofDays(1));
    assertThat(rig.rejects).isEmpty();
    assertThat(rig.tables)
        .allSatisfy(own ->
            assertThat(Rig.rows(own.get(2))).as("only the queue's bounds remain").hasSize(1));
  }

  @Test
  void aRewardThatIsSentAgainCountsEvenIfItOvertakesTheForget() {
    Rig rig = new Rig(WINDOW).send(impression("k", "1", 0)).publish();
    rig.timestamp = rig.now - 1;
    rig.send(click("1", 1));
    rig.timestamp = rig.now - 2;
    assertThat(rig.send(new Forget("k", null), impression("k", "1", 0)).publish().counts())
        .containsEntry("k", "1/1");
  }

  @Property(seed = "1", tries = 200)
  void aRewardMatchesAnyCopyOfItsTrialInAnyOrder(
      @ForAll long seed, @ForAll @IntRange(min = -8, max = 22) int minute) {
    List<Event> events =
        new ArrayList<>(
            List.of(impression("k", "1", 0), impression("k", "1", 9), click("1", minute)));
    Collections.shuffle(events, new Random(seed));
    Rig rig = new Rig(WINDOW);
    events.forEach(event -> rig.send(event).restart(WINDOW));
    boolean matches = minute >= -5 && minute <= 19;
    assertThat(rig.advance(Duration.ofHours(1)).counts())
        .containsEntry("k", matches ? "1/1" : "0/1");
    assertThat(rig.rejects).hasSize(matches ? 0 : 1);
  }

  @Test
  void trialsThatAFastClockDatedDoNotKeepLaterOnesFromExpiring() {
    Rig rig = new Rig("");
    long year = Duration.ofDays(365).toMillis();
    rig.now += year;
    rig.send(Observation.of("k", false).withTrialId("1"));
    rig.now -= year;
    rig.restart("");
    assertThat(rig.send(Observation.of("k", false).withTrialId("2")).pendingTrials()).isEqualTo(2);
    assertThat(rig.advance(Duration.ofDays(2)).pendingTrials()).isZero();
  }

  @Property(seed = "1", tries = 200)
  void rowsInBlocksCountAsRowsUnderTheirIdsDo(@ForAll long seed) {
    Random random = new Random(seed);
    Rig indexed = new Rig(WINDOW);
    Rig unindexed = new Rig(WINDOW);
    unindexed.heapBudget = 0;
    unindexed.restart(WINDOW);
    for (int i = 0; i < 120; i++) {
      String id = new UUID(seed, random.nextInt(25)).toString();
      Observation view = impression("k" + random.nextInt(2), id, random.nextInt(15));
      int kind = random.nextInt(40);
      Event event =
          kind == 0
              ? new Forget(view.key(), null)
              : kind < 4 ? view.retracted() : kind < 20 ? click(id, random.nextInt(15)) : view;
      for (Rig rig : List.of(indexed, unindexed)) {
        rig.send(event);
        if (i % 50 == 49) {
          rig.restart(WINDOW);
        }
      }
    }

    assertThat(indexed.advance(Duration.ofHours(1)).counts())
        .isEqualTo(unindexed.advance(Duration.ofHours(1)).counts());
    assertThat(indexed.rejects).containsExactlyInAnyOrderElementsOf(unindexed.rejects);
    assertThat(indexed.pendingTrials()).isZero();
    assertThat(Section.scan(indexed.tables.get(0).get(2), Section.TRIALS.key(), null, 1)).isEmpty();
  }

  @Test
  void aRewardedTrialOutlivesItsOwnBlockWithNoRowUnderItsId() {
    Rig rig =
        new Rig(WINDOW)
            .send(impression("k", "1", 0))
            .advance(Duration.ofMinutes(9))
            .send(click("1", 9));
    assertThat(Section.scan(rig.tables.get(0).get(2), Section.TRIALS.key(), null, 1)).isEmpty();

    rig.advance(Duration.ofMinutes(9)).restart(WINDOW);
    rig.send(impression("k", "1", 0), click("1", 9));
    assertThat(rig.advance(Duration.ofHours(1)).counts()).containsEntry("k", "1/1");
    assertThat(rig.rejects).isEmpty();
  }

  @Test
  void aReferenceToARowThatHasGoneHidesNoLaterTrial() {
    Rig rig = new Rig(WINDOW);
    rig.heapBudget = 40_000;
    rig.restart(WINDOW);
    rig.send(
        IntStream.range(0, 20_000)
            .mapToObj(i -> impression("fills the index", "t" + i, 0))
            .toList());
    rig.send(impression("k", "x", 0)).advance(Duration.ofMinutes(10));
    rig.send(impression("forgotten", "x", 0), new Forget("forgotten", null))
        .send(impression("k", "x", 0));
    rig.advance(Duration.ofMinutes(5)).send(impression("later", "x", 0)).restart(WINDOW);

    assertThat(rig.send(impression("later", "x", 0), click("x", 1)).publish().counts())
        .containsEntry("later", "1/1");
  }
}
