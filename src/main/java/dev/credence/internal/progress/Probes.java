package dev.credence.internal.progress;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * Follows moments in time through the topology.
 *
 * <p>A probe notes where the inputs end. Once the group has committed that far, all that they held
 * is in the shuffles, so the probe notes where the shuffle of trials ends. Once that is committed,
 * it notes where the shuffle of deltas ends. A task that has read its own partitions that far has
 * seen everything.
 */
final class Probes {
  private static final int MOST = 64;
  private static final long GAPS_PERIOD_MILLIS = 500;
  private static final long BACKLOG_PATIENCE_MILLIS = 5000;
  private static final long FEW_OFFSETS = 100;

  /**
   * One moment, and the ends that it is waiting at.
   *
   * @param hopsAhead how many shuffles of a user's own lie before this stage's input is complete
   */
  private record Probe(long time, Stage stage, int hopsAhead, Map<TopicPartition, Long> unread) {}

  private record Reached(long offset, long since) {}

  private final OffsetSource cluster;
  private final Watermarks watermarks;
  private final long patienceMillis;
  private final List<Probe> probes = new ArrayList<>();
  private final Map<TopicPartition, Reached> reached = new HashMap<>();
  private long newest;
  private long gapsSkippedAt;

  /**
   * The time of the last probe that has run out of patience. Once is enough, since readable ends
   * only grow.
   */
  private long lastImpatient;

  Probes(OffsetSource cluster, Watermarks watermarks, long patienceMillis) {
    this.cluster = cluster;
    this.watermarks = watermarks;
    this.patienceMillis = patienceMillis;
  }

  /** Returns the time of the last probe that was started. */
  long newest() {
    return newest;
  }

  boolean isEmpty() {
    return probes.isEmpty();
  }

  boolean isFull() {
    return probes.size() >= MOST;
  }

  /**
   * Returns the time of the oldest probe that has a watermark still to give, or else the newest.
   */
  long waitingSince() {
    return probes.stream()
        .filter(probe -> probe.stage != Stage.UPDATE)
        .mapToLong(Probe::time)
        .findFirst()
        .orElse(newest);
  }

  /** Starts a probe, which notes where the inputs end now. */
  void start(long now) {
    cluster.findPartitions();
    probes.add(
        new Probe(
            now, Stage.READ, cluster.usersShuffles(), new HashMap<>(cluster.ends(Stage.READ))));
    newest = now;
  }

  /** Takes one look at the cluster, and moves every probe on as far as that allows. */
  void look(long now) {
    cluster.findPartitions();
    cluster.refresh();
    noteMoves(now);
    skipGaps(now);
    passOpenTransactions(now);
    watermarks.setRead(cluster.read());
    probes.replaceAll(this::advance);
    probes.removeIf(probe -> probe.unread.isEmpty());
    // These probes have given their watermarks, and only keep the looks going until those are
    // passed. One slow partition must not fill the list with them, and so hold up all the
    // others.
    List<Probe> finished = probes.stream().filter(probe -> probe.stage == Stage.UPDATE).toList();
    if (finished.size() > 2) {
      probes.removeAll(finished.subList(1, finished.size() - 1));
    }
  }

  private void noteMoves(long now) {
    probes.stream()
        .flatMap(probe -> probe.unread.keySet().stream())
        .distinct()
        .forEach(partition ->
            reached.merge(
                partition,
                new Reached(cluster.committed(partition), now),
                (known, seen) -> known.offset == seen.offset ? known : seen));
  }

  private void skipGaps(long now) {
    if (now - gapsSkippedAt > GAPS_PERIOD_MILLIS) {
      Set<TopicPartition> stuck =
          probes.stream()
              .filter(probe -> now - probe.time > GAPS_PERIOD_MILLIS)
              .flatMap(probe -> probe.unread.entrySet().stream())
              .filter(end -> !isBeingWorkedOff(end.getKey(), end.getValue(), now))
              .map(Map.Entry::getKey)
              .collect(Collectors.toSet());
      if (!stuck.isEmpty()) {
        forgetDeletedInput();
        cluster.skipGaps(stuck);
        gapsSkippedAt = now;
      }
    }
  }

  /**
   * Looking for a gap fetches a whole batch and holds up the looks, which is wasted on a partition
   * that is moving.
   */
  private boolean isBeingWorkedOff(TopicPartition partition, long end, long now) {
    Reached last = requireNonNull(reached.get(partition));
    return now - last.since
        < (end - last.offset > FEW_OFFSETS ? BACKLOG_PATIENCE_MILLIS : GAPS_PERIOD_MILLIS);
  }

  /**
   * An input that was deleted, made again or taken out of the settings may never reach the end that
   * a probe noted.
   */
  private void forgetDeletedInput() {
    Map<TopicPartition, Long> ends = cluster.ends(Stage.READ);
    probes.stream()
        .filter(probe -> probe.stage == Stage.READ)
        .forEach(probe ->
            probe.unread.replaceAll(
                (partition, end) -> Math.min(end, ends.getOrDefault(partition, 0L))));
  }

  private void passOpenTransactions(long now) {
    List<Probe> impatient =
        probes.stream()
            .filter(probe -> probe.stage == Stage.READ && now - probe.time > patienceMillis)
            .filter(probe -> probe.time > lastImpatient)
            .toList();
    if (!impatient.isEmpty()) {
      Map<TopicPartition, Long> readable = cluster.readableInputEnds();
      impatient.forEach(probe ->
          probe.unread.replaceAll(
              (partition, end) -> Math.min(end, readable.getOrDefault(partition, end))));
      lastImpatient = impatient.getLast().time;
    }
  }

  private Probe advance(Probe from) {
    Probe probe = from;
    while (isRead(probe) && probe.stage != Stage.UPDATE) {
      Stage next =
          probe.hopsAhead > 0
              ? Stage.READ
              : probe.stage == Stage.READ ? Stage.ATTRIBUTE : Stage.UPDATE;
      Map<TopicPartition, Long> ends = cluster.ends(next);
      watermarks.add(next, new Watermarks.Watermark(probe.time, Map.copyOf(ends)));
      probe = new Probe(probe.time, next, Math.max(0, probe.hopsAhead - 1), new HashMap<>(ends));
    }
    return probe;
  }

  private boolean isRead(Probe probe) {
    probe.unread.entrySet().removeIf(end -> watermarks.readTo(end.getKey()) >= end.getValue());
    return probe.unread.isEmpty();
  }
}
