package dev.credence.streams;

import dev.credence.kafka.ClusterProblem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out when everything written before some time has reached a stage, on every instance.
 *
 * <p>A probe notes where the inputs end. Once the group has committed that far, all they held is in
 * the shuffles, so the probe notes where the sightings end; and once those are committed, where the
 * deltas end. A task that has read its own partitions that far has seen everything. The watch talks
 * to the cluster only while a task is waiting for an answer.
 */
final class InputWatch {
  private static final Logger LOG = LoggerFactory.getLogger(InputWatch.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
  private static final int MOST_PROBES = 64;

  /** In the order in which data passes through them. */
  enum Stage {
    READ,
    ATTRIBUTE,
    UPDATE
  }

  /**
   * All that was written before the time has reached the stage, once it has read to these ends.
   *
   * @param hopsAhead how many shuffles of a user's own lie before this stage's input is complete
   */
  record Mark(long time, Stage stage, int hopsAhead, Map<TopicPartition, Long> unread) {}

  /** The newest marks of each stage, by time. */
  private static final class Marks {
    private final Map<Stage, NavigableMap<Long, Mark>> byStage = new EnumMap<>(Stage.class);

    synchronized void add(Mark mark) {
      NavigableMap<Long, Mark> marks = of(mark.stage);
      marks.put(mark.time, mark);
      if (marks.size() > MOST_PROBES) {
        marks.pollFirstEntry();
      }
    }

    synchronized @Nullable Mark firstSince(Stage stage, long time) {
      Map.Entry<Long, Mark> first = of(stage).ceilingEntry(time);
      return first == null ? null : first.getValue();
    }

    private NavigableMap<Long, Mark> of(Stage stage) {
      return byStage.computeIfAbsent(stage, unused -> new TreeMap<>());
    }
  }

  private final StageOffsets.Scope scope;

  /** Each thread has its own, as the marks of one that has ended would never be passed. */
  private volatile Marks marks = new Marks();

  private long demanded;
  private int users;
  private Map<String, Object> config = Map.of();
  private @Nullable Thread thread;

  InputWatch(StageOffsets.Scope scope) {
    this.scope = scope;
  }

  synchronized void join(Map<String, Object> streamsConfig) {
    config = streamsConfig;
    users++;
  }

  synchronized void leave() {
    if (--users == 0 && thread != null) {
      thread.interrupt();
      thread = null;
      marks = new Marks();
    }
  }

  /** Returns the mark that is soonest passed of those that are no earlier than a time. */
  @Nullable Mark firstSince(Stage stage, long time) {
    return marks.firstSince(stage, time);
  }

  /** Asks for marks no earlier than this time. */
  synchronized void demand(long time) {
    if (thread == null && users > 0) {
      Map<String, Object> streamsConfig = config;
      Marks own = marks;
      thread = new Thread(() -> run(streamsConfig, own), "credence-input-watch");
      thread.setDaemon(true);
      thread.start();
    }
    if (time > demanded) {
      demanded = time;
      notifyAll();
    }
  }

  private void run(Map<String, Object> streamsConfig, Marks found) {
    try (StageOffsets offsets = new StageOffsets(new StreamsConfig(streamsConfig), scope)) {
      watch(offsets, found);
    } catch (InterruptedException | InterruptException e) {
      LOG.debug("The last task has closed");
    }
  }

  private void watch(StageOffsets offsets, Marks found) throws InterruptedException {
    List<Mark> probes = new ArrayList<>();
    long started = 0;
    while (!Thread.currentThread().isInterrupted()) {
      boolean startAnother = awaitWork(started, probes) && probes.size() < MOST_PROBES;
      long now = System.currentTimeMillis();
      try {
        offsets.findPartitions();
        // First, since every event that comes before this look is one more to wait for.
        if (startAnother) {
          probes.add(
              new Mark(now, Stage.READ, offsets.usersShuffles(), offsets.unread(Stage.READ)));
          started = now;
        }
        offsets.refresh();
        if (now - probes.get(0).time > LONGEST_PAUSE.toMillis()) {
          offsets.skipGaps(probes.get(0).unread.keySet());
        }
        probes.replaceAll(probe -> advance(probe, offsets, found));
        probes.removeIf(probe -> probe.unread.isEmpty());
      } catch (ClusterProblem | KafkaException e) {
        LOG.info("Cannot tell how far the inputs have been read; trying again", e);
        Thread.sleep(LONGEST_PAUSE.toMillis());
      }
      if (!probes.isEmpty()) {
        // The longer a probe has taken, the less a quick look is worth.
        long age = now - probes.get(0).time;
        pause(
            Math.min(LONGEST_PAUSE.toMillis(), SHORTEST_PAUSE.toMillis() + age / 50),
            started,
            probes);
      }
    }
  }

  /** A new demand cuts the pause short. */
  @SuppressWarnings("WaitNotInLoop") // Waking early costs only one more look.
  private synchronized void pause(long millis, long started, List<Mark> probes)
      throws InterruptedException {
    if (demanded <= started || probes.size() == MOST_PROBES) {
      wait(millis);
    }
  }

  /** Returns true if a new probe is wanted. */
  private synchronized boolean awaitWork(long started, List<Mark> probes)
      throws InterruptedException {
    while (demanded <= started && probes.isEmpty()) {
      wait();
    }
    return demanded > started;
  }

  private static Mark advance(Mark probe, StageOffsets offsets, Marks found) {
    Mark mark = probe;
    offsets.removeRead(mark.unread);
    while (mark.unread.isEmpty() && mark.stage != Stage.UPDATE) {
      Stage next =
          mark.hopsAhead > 0
              ? Stage.READ
              : mark.stage == Stage.READ ? Stage.ATTRIBUTE : Stage.UPDATE;
      mark = new Mark(mark.time, next, Math.max(0, mark.hopsAhead - 1), offsets.unread(next));
      found.add(mark);
    }
    return mark;
  }
}
