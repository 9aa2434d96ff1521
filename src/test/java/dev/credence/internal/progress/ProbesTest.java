package dev.credence.internal.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.credence.internal.client.ClusterProblem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ProbesTest {
  private static final TopicPartition INPUT = new TopicPartition("events", 0);
  private static final TopicPartition TRIAL_EVENTS = new TopicPartition("sightings", 0);
  private static final TopicPartition DELTAS = new TopicPartition("deltas", 0);
  private static final long PATIENCE = 250;

  private final Map<TopicPartition, Long> ends =
      new HashMap<>(Map.of(INPUT, 0L, TRIAL_EVENTS, 0L, DELTAS, 0L));
  private final Map<TopicPartition, Long> read = new HashMap<>();
  private long readableEnd = Long.MAX_VALUE;
  private boolean down;
  private long gapPassedAtOnce;
  private final List<TopicPartition> scouted = new ArrayList<>();

  private final Watermarks watermarks = new Watermarks();
  private final Probes probes = new Probes(new FakeCluster(), watermarks, PATIENCE);

  @Test
  void aMarkCoversWhatEachStageSentOn() {
    ends.put(INPUT, 5L);
    startAndLook(1);
    assertThat(watermarks.firstSince(Stage.ATTRIBUTE, 1)).isNull();

    read.put(INPUT, 5L);
    ends.putAll(Map.of(INPUT, 9L, TRIAL_EVENTS, 2L, DELTAS, 1L));
    probes.look(2);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNull();

    read.put(TRIAL_EVENTS, 2L);
    ends.put(DELTAS, 3L);
    probes.look(3);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1))
        .isEqualTo(new Watermarks.Watermark(1, Map.of(DELTAS, 3L)));

    read.put(DELTAS, 3L);
    probes.look(4);
    assertThat(probes.isEmpty()).isTrue();
  }

  @Test
  void anOpenTransactionIsWaitedForOnlySoLong() {
    readUpToAnOpenTransaction();
    startAndLook(1);
    probes.look(PATIENCE);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNull();
    probes.look(2 * PATIENCE);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNotNull();
  }

  @Test
  void aSlowPartitionOfDeltasLeavesRoomForNewProbes() {
    ends.put(DELTAS, 7L);
    for (int now = 1; now <= 200; now++) {
      assertThat(probes.isFull()).isFalse();
      startAndLook(now);
    }
    assertThat(watermarks.firstSince(Stage.UPDATE, 200)).isNotNull();
    assertThat(probes.isEmpty()).isFalse();
  }

  @Test
  void aProbeDoesNotWaitForAnEndThatWentWithItsTopic() {
    ends.put(INPUT, 50L);
    startAndLook(1);
    ends.put(INPUT, 2L);
    probes.look(1000);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNull();
    read.put(INPUT, 2L);
    probes.look(1001);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNotNull();
  }

  @Test
  void aBacklogIsSearchedForGapsOnlyOnceItStopsMovingOrNearlyEnds() {
    ends.put(INPUT, 1_000_000L);
    startAndLook(1);
    for (long now = 1000; now <= 20_000; now += 1000) {
      read.put(INPUT, now);
      probes.look(now);
    }
    assertThat(scouted).isEmpty();
    probes.look(21_000);
    probes.look(26_000);
    assertThat(scouted).containsExactly(INPUT);
    read.put(INPUT, 999_999L);
    probes.look(26_001);
    probes.look(27_000);
    assertThat(scouted).containsExactly(INPUT, INPUT);
  }

  @Test
  void aLongGapIsCrossedWithNoPauseBetweenItsParts() {
    ends.put(INPUT, 10_000L);
    gapPassedAtOnce = 1000;
    startAndLook(1);
    for (long now = 1000; now <= 16_000; now += 1000) {
      probes.look(now);
    }
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNotNull();
  }

  @Test
  void aProbeGoesOnAfterAnOutage() {
    down = true;
    assertThatThrownBy(() -> startAndLook(1)).isInstanceOf(ClusterProblem.class);
    down = false;
    probes.look(10_000);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNotNull();
  }

  @Test
  void aPartitionThatKeepsMovingIsNotSearchedForGaps() {
    ends.put(INPUT, 20L);
    startAndLook(1);
    for (long offset = 1; offset < 20; offset++) {
      read.put(INPUT, offset);
      probes.look(300 * offset);
    }
    assertThat(scouted).isEmpty();

    probes.look(6300);
    assertThat(scouted).containsExactly(INPUT);
  }

  @Test
  void eachProbeRunsOutOfPatienceInItsOwnTime() {
    readUpToAnOpenTransaction();
    startAndLook(1);
    startAndLook(200);
    probes.look(300);
    assertThat(watermarks.firstSince(Stage.UPDATE, 1)).isNotNull();
    assertThat(probes.waitingSince()).isEqualTo(200);
    assertThat(watermarks.firstSince(Stage.UPDATE, 200)).isNull();

    probes.look(460);
    assertThat(watermarks.firstSince(Stage.UPDATE, 200)).isNotNull();
  }

  private void readUpToAnOpenTransaction() {
    ends.put(INPUT, 5L);
    read.put(INPUT, 3L);
    readableEnd = 3;
  }

  private void startAndLook(long now) {
    probes.start(now);
    probes.look(now);
  }

  private final class FakeCluster implements OffsetSource {
    private final Map<TopicPartition, Long> skipped = new HashMap<>();

    @Override
    public void findPartitions() {}

    @Override
    public void close() {}

    @Override
    public int usersShuffles() {
      return 0;
    }

    @Override
    public void refresh() {}

    @Override
    public void skipGaps(Set<TopicPartition> partitions) {
      assertThat(partitions).as("a consumer cannot poll no partitions").isNotEmpty();
      scouted.addAll(partitions);
      partitions.forEach(partition -> skipped.merge(partition, gapPassedAtOnce, Long::sum));
    }

    @Override
    public long committed(TopicPartition partition) {
      return read.getOrDefault(partition, 0L);
    }

    @Override
    public Map<TopicPartition, Long> read() {
      Map<TopicPartition, Long> reached = new HashMap<>(read);
      skipped.forEach((partition, gap) -> reached.merge(partition, gap, Long::sum));
      return reached;
    }

    @Override
    public Map<TopicPartition, Long> ends(Stage stage) {
      if (down && stage != Stage.READ) {
        throw new ClusterProblem("down");
      }
      TopicPartition partition =
          switch (stage) {
            case READ -> INPUT;
            case ATTRIBUTE -> TRIAL_EVENTS;
            case UPDATE -> DELTAS;
          };
      return Map.of(partition, ends.getOrDefault(partition, 0L));
    }

    @Override
    public Map<TopicPartition, Long> readableInputEnds() {
      return Map.of(INPUT, readableEnd);
    }
  }
}
