package dev.credence.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.storage.Section;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Forgets race with trials that go round by an attributor, and no clock settles it. */
class ForgetFenceTest {
  private static final int PARTITIONS = 3;

  @Test
  void whateverOrderTheShufflesDeliverInOnlyTheTrialsAfterAForgetCount() {
    for (int seed = 0; seed < 200; seed++) {
      RandomGenerator random = new SplittableRandom(seed);
      Rig rig = new Rig("", PARTITIONS);
      Shuffles shuffles = new Shuffles(rig);
      Map<String, Integer> expected = new TreeMap<>();
      for (int id = 0; id < 40; id++) {
        String arm = "a" + random.nextInt(2);
        if (random.nextInt(8) > 0) {
          shuffles.read(Observation.of("k", false).withArm(arm).withTrialId("t" + id));
          expected.merge("k|" + arm, 1, Integer::sum);
        } else if (random.nextBoolean()) {
          shuffles.read(new Forget("k", arm));
          expected.remove("k|" + arm);
        } else {
          shuffles.read(new Forget("k", null));
          expected.clear();
        }
        rig.now += random.nextLong(-60_000, 60_000);
        while (random.nextInt(3) > 0) {
          shuffles.deliverOne(random);
        }
        if (random.nextInt(10) == 0) {
          rig.restart("");
        }
      }
      while (shuffles.deliverOne(random)) {
        rig.now++;
      }
      rig.advance(Duration.ofMinutes(30));
      assertThat(rig.counts())
          .as("seed %d", seed)
          .isEqualTo(
              expected.entrySet().stream()
                  .collect(Collectors.toMap(Map.Entry::getKey, arm -> "0/" + arm.getValue())));
      assertThat(rig.tables)
          .allSatisfy(own -> assertThat(own.get(1).get(Section.FENCES.key())).isNull());
    }
  }

  /**
   * A reader's transaction reaches the shards before anything that an attributor makes of it. All
   * else may lag.
   */
  private static final class Shuffles {
    private final Rig rig;
    private final EventBatch batch = new EventBatch(Configuration.defaults().rules());
    private final List<Queue<byte[]>> toAttributors =
        Stream.<Queue<byte[]>>generate(ArrayDeque::new).limit(PARTITIONS).toList();

    Shuffles(Rig rig) {
      this.rig = rig;
    }

    void read(Event event) {
      batch.add(event, rig, rig.now);
      batch.drain(
          PARTITIONS,
          rig::toShard,
          (partition, packed) -> toAttributors.get(partition).add(packed));
    }

    /** Lets one attributor take a record, if it has one. Returns false once none has any. */
    boolean deliverOne(RandomGenerator random) {
      int partition = random.nextInt(PARTITIONS);
      byte[] next = toAttributors.get(partition).poll();
      if (next != null) {
        rig.toAttributor(partition, next);
      }
      return toAttributors.stream().anyMatch(queue -> !queue.isEmpty());
    }
  }
}
