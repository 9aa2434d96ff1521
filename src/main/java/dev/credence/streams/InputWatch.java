package dev.credence.streams;

import dev.credence.kafka.ClusterProblem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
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

  /** All that was written before the time has reached the stage, once it has read to these ends. */
  record Mark(long time, Stage stage, Map<TopicPartition, Long> unread) {}

  private final String prefix;
  private final Set<String> inputs;
  private final Map<Stage, Mark> latest = new ConcurrentHashMap<>();
  private long demanded;
  private int users;
  private Map<String, Object> config = Map.of();
  private @Nullable Thread thread;

  /** With no inputs named, it watches every topic that the application reads. */
  InputWatch(String prefix, Set<String> inputs) {
    this.prefix = prefix;
    this.inputs = inputs;
  }

  synchronized void join(Map<String, Object> streamsConfig) {
    config = streamsConfig;
    users++;
  }

  synchronized void leave() {
    if (--users == 0 && thread != null) {
      thread.interrupt();
      thread = null;
    }
  }

  @Nullable Mark latest(Stage stage) {
    return latest.get(stage);
  }

  /** Asks for marks no earlier than this time. */
  synchronized void demand(long time) {
    if (thread == null && users > 0) {
      Map<String, Object> streamsConfig = config;
      thread = new Thread(() -> run(streamsConfig), "credence-input-watch");
      thread.setDaemon(true);
      thread.start();
    }
    if (time > demanded) {
      demanded = time;
      notifyAll();
    }
  }

  private void run(Map<String, Object> streamsConfig) {
    String application = String.valueOf(streamsConfig.get(StreamsConfig.APPLICATION_ID_CONFIG));
    Admin admin;
    try {
      admin =
          Admin.create(
              new StreamsConfig(streamsConfig).getAdminConfigs(application + "-input-watch"));
    } catch (KafkaException e) {
      // As under TopologyTestDriver, or while the brokers' names do not resolve.
      LOG.info("Cannot tell how far the inputs have been read; trying again", e);
      LockSupport.parkNanos(LONGEST_PAUSE.toNanos());
      forget(Thread.currentThread());
      return;
    }
    try {
      watch(new StageOffsets(admin, application, prefix, inputs));
    } catch (InterruptedException e) {
      LOG.debug("The last task has closed");
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private synchronized void forget(Thread ended) {
    if (ended.equals(thread)) {
      thread = null;
    }
  }

  private void watch(StageOffsets offsets) throws InterruptedException {
    List<Mark> probes = new ArrayList<>();
    long started = 0;
    while (!Thread.currentThread().isInterrupted()) {
      boolean startAnother = awaitWork(started, probes) && probes.size() < MOST_PROBES;
      long now = System.currentTimeMillis();
      try {
        offsets.refresh(!probes.isEmpty() && now - probes.get(0).time > LONGEST_PAUSE.toMillis());
        if (startAnother) {
          probes.add(new Mark(now, Stage.READ, offsets.unread(Stage.READ)));
          started = now;
        }
        probes.replaceAll(probe -> advance(probe, offsets));
        probes.removeIf(probe -> probe.unread.isEmpty());
      } catch (ClusterProblem e) {
        LOG.info("Cannot tell how far the inputs have been read; trying again", e);
        Thread.sleep(LONGEST_PAUSE.toMillis());
      }
      if (!probes.isEmpty()) {
        // The longer a probe has taken, the less a quick look is worth.
        long age = now - probes.get(0).time;
        Thread.sleep(Math.min(LONGEST_PAUSE.toMillis(), SHORTEST_PAUSE.toMillis() + age / 10));
      }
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

  private Mark advance(Mark probe, StageOffsets offsets) {
    Mark mark = probe;
    offsets.removeRead(mark.unread);
    while (mark.unread.isEmpty() && mark.stage != Stage.UPDATE) {
      Stage next = mark.stage == Stage.READ ? Stage.ATTRIBUTE : Stage.UPDATE;
      mark = new Mark(mark.time, next, offsets.unread(next));
      latest.merge(next, mark, (known, found) -> found.time > known.time ? found : known);
    }
    return mark;
  }
}
