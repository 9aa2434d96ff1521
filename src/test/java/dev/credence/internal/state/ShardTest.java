package dev.credence.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.publish.FiringIndex;
import dev.credence.internal.storage.HeapTable;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.UnusableState;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Limits;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ShardTest {
  @Property(seed = "1", tries = 150)
  void orderBatchingPartitioningAndCrashesNeverChangeTheCounts(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int partitions) {
    Random random = new Random(seed);
    String yaml =
        "models: [{match: k0, memory: {halfLife: 1h}}, {match: k1, memory: {window: 2h}}]";
    List<Event> events = new ArrayList<>();
    Map<String, Counts> lifetime = new HashMap<>();
    for (int i = 0; i < 150; i++) {
      boolean outcome = random.nextBoolean();
      Observation seen =
          Observation.of("k" + random.nextInt(4), outcome)
              .withArm("a" + random.nextInt(3))
              .withTime(Rig.minute(random.nextInt(300)));
      lifetime.merge(
          Snapshot.recordKey(seen.key(), seen.arm()), new Counts(outcome ? 1 : 0, 1), Counts::plus);
      if (random.nextBoolean()) {
        events.add(seen);
      } else {
        events.addAll(
            Collections.nCopies(
                1 + random.nextInt(2),
                new Observation(seen.key(), seen.arm(), 0, 1, "t" + i, seen.time())));
        events.addAll(
            Collections.nCopies(outcome ? 2 : 0, new Reward("t" + i, null, null, seen.time())));
      }
    }
    Rig inOneBatch = new Rig(yaml).send(events).publish();

    Collections.shuffle(events, random);
    Rig rig = new Rig(yaml, partitions);
    for (int from = 0; from < events.size(); ) {
      int to = Math.min(events.size(), from + 1 + random.nextInt(20));
      rig.send(events.subList(from, to))
          .advance(Duration.ofMillis(random.nextInt(1500)), random::nextBoolean);
      if (random.nextInt(3) == 0) {
        rig.heapBudget = random.nextInt(3000);
        rig.restart(yaml);
      }
      from = to;
    }
    // Ageing alone publishes nothing, so touch every arm to see it at its key's final clock.
    inOneBatch
        .snapshots
        .values()
        .forEach(s -> rig.send(new Observation(s.key(), s.arm(), 0, 0, null, Rig.START)));
    rig.publish();

    lifetime.forEach((key, sent) ->
        assertThat(rig.counts())
            .containsEntry(key, (long) sent.successes() + "/" + (long) sent.trials()));
    inOneBatch.snapshots.forEach((key, s) ->
        assertThat(rig.latest(key).estimate().mean()).isCloseTo(s.estimate().mean(), within(1e-9)));
    assertThat(rig.rejects).isEmpty();
  }

  @Test
  void aKeyIsPublishedSoonThenOnceAnIntervalAndItsLastChangeAlways() {
    Rig rig = new Rig("");
    for (int i = 0; i < 25; i++) {
      rig.send(Observation.of("k", true)).advance(Duration.ofMillis(100));
    }
    rig.restart("");
    rig.publish().publish();
    assertThat(rig.published).containsExactly("k 1", "k 11", "k 21", "k 25");
    assertThat(Rig.rows(rig.tables.get(0).get(1)))
        .as("only the journal's bounds remain")
        .hasSize(1);
  }

  @Test
  void aCrashInTheMiddleOfPublishingRepeatsNothing() {
    Rig rig = new Rig("").send(Observation.of("a", true), Observation.of("b", true));
    rig.advance(Duration.ofSeconds(1), () -> rig.published.isEmpty()).restart("");
    assertThat(rig.publish().published).containsExactly("a 1", "b 1");
  }

  @Test
  void theArmPastTheLimitIsRefusedOnceWithItsCounts() {
    Rig rig =
        new Rig("")
            .send(
                IntStream.rangeClosed(0, 1000)
                    .mapToObj(i -> Observation.counted("k", 2, 5).withArm("a" + i))
                    .toList());
    rig.restart("");
    assertThat(rig.publish().snapshots).hasSize(1000);
    assertThat(rig.rejects)
        .extracting(Reject::reason, Reject::value)
        .containsExactly(
            tuple(
                Reason.TOO_MANY_ARMS.code(),
                Rig.json(Observation.counted("k", 2, 5).withArm("a1000"))));
  }

  @Test
  void aCountThatWouldPassTheLimitSparesItsNeighbours() {
    Rig rig =
        new Rig("")
            .send(
                Observation.of("k", true),
                Observation.counted("k", 0, Limits.TRIALS),
                Observation.of("k", false));
    assertThat(rig.publish().counts()).containsEntry("k", "1/2");
    assertThat(rig.rejects).extracting(Reject::reason).containsExactly(Reason.BAD_COUNT.code());
  }

  @Test
  void forgettingPublishesTombstonesAndStartsAgain() {
    Rig rig =
        new Rig("")
            .send(
                Observation.counted("k", 5, 9).withArm("a"), Observation.of("k", true).withArm("b"))
            .publish();
    rig.send(
            Observation.of("k", true).withArm("a"),
            new Forget("k", "a"),
            Observation.counted("k", 1, 4).withArm("a"))
        .publish();
    assertThat(rig.counts()).isEqualTo(Map.of("k|a", "1/4", "k|b", "1/1"));
    rig.send(new Forget("k", null)).publish();
    assertThat(rig.published)
        .containsExactly("k|a 9", "k|b 1", "k|a gone", "k|a 4", "k|a gone", "k|b gone");
    assertThat(rig.weights).isEmpty();
    rig.advance(Duration.ofDays(1)).advance(Duration.ofDays(1));
    assertThat(Rig.rows(rig.tables.get(0).get(0)))
        .as("only the settings' fingerprint remains")
        .hasSize(1);
  }

  @Test
  void publishingKeepsTheRecordOfAFinishedSweep() {
    Rig rig = new Rig("").publish().send(Observation.of("k", true)).publish();
    assertThat(rig.tables.get(0).get(0).get(Section.SETTINGS.key())).isNotNull();
  }

  @Test
  void keysThatAreDueTogetherLeaveInOrderOfTheirCounts() {
    Rig rig =
        new Rig("")
            .send(
                Observation.counted("a", 0, 2),
                Observation.counted("b", 0, 1),
                Observation.counted("c", 0, 2));
    assertThat(rig.publish().published).containsExactly("b 1", "a 2", "c 2");
  }

  @Test
  void anArmExpiresOnlyOnceTheInputHasBeenRead() {
    Rig rig =
        new Rig("models: [{match: k, expireAfter: 1d}]")
            .send(Observation.of("k", true).withArm("old"), Observation.of("other", true));
    rig.advance(Duration.ofHours(20)).send(Observation.of("k", true).withArm("young"));
    rig.caughtUp = false;
    assertThat(rig.advance(Duration.ofHours(6)).publish().snapshots)
        .containsOnlyKeys("k|old", "k|young", "other");
    rig.caughtUp = true;
    assertThat(rig.publish().advance(Duration.ofHours(1)).publish().snapshots)
        .containsOnlyKeys("k|young", "other");
  }

  @Test
  void changedSettingsKeepTheCountsAndPublishOnlyTheKeysTheyTouch() {
    Rig rig =
        new Rig("")
            .send(Observation.counted("coin", 7, 10), Observation.of("other", true))
            .publish();
    String changed = "models: [{match: coin, grid: [0.5, 0.7], decisions: {arms: [a, b]}}]";
    rig.restart(changed);
    rig.publish().restart(changed);
    assertThat(rig.publish().published).containsExactly("other 1", "coin 10", "coin 10");
    assertThat(rig.latest("coin").estimate().support()).containsExactly(0.5, 0.7);
    assertThat(rig.weights).containsOnlyKeys("coin");
    rig.restart("");
    assertThat(rig.publish().weights).isEmpty();
  }

  @Test
  void anAlertFiresOnceAndResolvesOnceThroughCrashes() {
    String yaml =
        "models: [{match: k, memory: {halfLife: 2h}, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}]";
    Rig rig = new Rig(yaml);
    int[] defects = {10, 9, 80, 75, 70, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 200};
    for (int hour = 0; hour < defects.length; hour++) {
      rig.send(Observation.counted("k", defects[hour], 1000).withTime(Rig.minute(60L * hour)))
          .restart(yaml);
      rig.publish().restart(yaml);
    }
    rig.send(new Forget("k", null)).publish();
    assertThat(rig.alerts)
        .extracting(Alert::state)
        .containsExactly("firing", "resolved", "firing", "resolved");
    assertThat(rig.alerts.get(0).trials()).isEqualTo(3000);
    assertThat(FiringIndex.list(rig.tables.get(0).get(0), null, 10)).isEmpty();
  }

  @Test
  void goingBackToTheOldSettingsHalfWayPublishesThoseKeysAgain() {
    Rig rig = new Rig("").send(Observation.of("k", true)).publish();
    rig.restart("models: [{match: k, grid: [0.5]}]");
    rig.advance(Duration.ZERO, () -> false).restart("");
    assertThat(rig.publish().published).hasSize(3);
    assertThat(rig.latest("k").estimate().support()).hasSizeGreaterThan(1);
  }

  @Test
  void countsThatAreAheadOfTheirJournalAreRefused() {
    Rig rig = new Rig("").send(Observation.of("k", true)).send(Observation.of("k", true)).publish();
    HeapTable queues = rig.tables.get(0).get(1);
    Rig.rows(queues).forEach(row -> queues.put(row.key(), null));
    rig.restart("");
    assertThatThrownBy(() -> rig.send(Observation.of("k", true)))
        .isInstanceOf(UnusableState.class)
        .hasMessageContaining("ahead of their journal");
  }

  @Test
  void storedKeysAreFoundBeforeAndAfterTheFilterOfKeysIsComplete() {
    List<Observation> round =
        IntStream.range(0, 2000).mapToObj(i -> Observation.of("k" + i, true)).toList();
    Rig rig =
        new Rig("").advance(Duration.ofSeconds(1)).send(round).publish().send(round).publish();
    rig.restart("");
    // With no time to spare, the survey gets through only its first page.
    rig.advance(Duration.ofSeconds(1), () -> false).send(round).publish();
    rig.restart("");
    rig.advance(Duration.ofSeconds(1)).send(round).publish();

    assertThat(rig.counts())
        .hasSize(2000)
        .allSatisfy((_, counts) -> assertThat(counts).isEqualTo("4/4"));
  }
}
