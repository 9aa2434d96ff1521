package dev.credence.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.state.Rig;
import dev.credence.message.Estimate;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Ranking;
import dev.credence.message.Snapshot;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RankingTest {
  private static List<String> names(List<Snapshot> snapshots) {
    return snapshots.stream().map(each -> Snapshot.recordKey(each.key(), each.arm())).toList();
  }

  @Test
  void armsGoByTheNearEndOfTheirInterval() {
    Rig rig =
        new Rig("", 3)
            .send(
                Observation.counted("a/thin", 0, 5),
                Observation.counted("a/bad", 159, 3000),
                Observation.counted("a/good", 3, 3000),
                Observation.counted("b", 90, 100).withArm("x"))
            .publish();
    assertThat(names(rig.ranking("", Ranking.HIGHEST, 2))).containsExactly("b|x", "a/bad");
    assertThat(names(rig.ranking("a/", Ranking.LOWEST, 9)))
        .containsExactly("a/good", "a/bad", "a/thin");
    assertThat(rig.ranking("", Ranking.HIGHEST, 9))
        .allMatch(snapshot -> snapshot.estimate().support() == null);
    assertThat(rig.ranking("c", Ranking.HIGHEST, 9)).isEmpty();
  }

  @Property(tries = 30, seed = "1")
  void itAgreesWithSortingEverySnapshotThroughChangesCrashesAndAFullIndex(@ForAll long seed) {
    Random random = new Random(seed);
    String yaml = random.nextBoolean() ? "" : "models: [{match: '*', prior: learned}]";
    Rig rig = new Rig(yaml, 1 + random.nextInt(2));
    rig.heapBudget = random.nextBoolean() ? Long.MAX_VALUE : 24_000;
    for (int round = 0; round < 6; round++) {
      if (round == 0 || random.nextInt(3) == 0) {
        rig.restart(yaml);
      }
      rig.send(
              Stream.<Event>generate(
                      () -> {
                        String key = "é" + random.nextInt(300);
                        int trials = 1 + random.nextInt(300);
                        return random.nextInt(10) == 0
                            ? new Forget(key, null)
                            : new Observation(
                                key,
                                random.nextBoolean() ? null : "a",
                                random.nextInt(trials),
                                trials,
                                null,
                                null);
                      })
                  .limit(200)
                  .toList())
          .publish();
    }
    rig.learn();
    for (Ranking order : Ranking.values()) {
      for (String prefix : List.of("", "é1", "é25")) {
        List<Snapshot> all =
            rig.snapshots.values().stream()
                .map(Snapshot::key)
                .distinct()
                .filter(key -> key.startsWith(prefix))
                .flatMap(key -> rig.query(key).snapshots().stream())
                .sorted(order.comparator())
                .limit(15)
                .toList();
        assertThat(names(rig.ranking(prefix, order, 15))).isEqualTo(names(all));
      }
    }
  }

  @Test
  void aFullIndexStillAnswersForBothEndsAndKnowsWhereItCannot() {
    RankIndex index = new RankIndex(50_000);
    IntStream.range(0, 100_000)
        .map(i -> i * 7919 % 100_000)
        .forEach(i -> index.put("k" + i, "", new Estimate.Interval(0.95, i / 1e5, i / 1e5)));
    assertThat(index.best(NameFilter.startingWith(""), Ranking.HIGHEST, 1))
        .contains(List.of(new RankIndex.Candidate("k99999", "")));
    assertThat(index.best(NameFilter.startingWith(""), Ranking.LOWEST, 1))
        .contains(List.of(new RankIndex.Candidate("k0", "")));
    assertThat(index.best(NameFilter.startingWith("k5000"), Ranking.HIGHEST, 5)).isEmpty();
  }

  @Test
  void tiesGoByKeyWhateverTheOrderOfArrival() {
    Rig rig = new Rig("");
    IntStream.range(0, 200)
        .forEach(key -> rig.send(Observation.of("k" + (199 - key), false)).publish());
    assertThat(names(rig.ranking("", Ranking.LOWEST, 4)))
        .containsExactly("k0", "k1", "k10", "k100");
  }
}
