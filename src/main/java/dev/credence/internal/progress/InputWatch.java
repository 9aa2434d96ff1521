package dev.credence.internal.progress;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out when everything written before some time has reached a stage, on every instance. Its
 * thread runs {@link Probes}, and talks to the cluster only while a task is waiting for an answer.
 */
final class InputWatch {
  private static final Logger LOG = LoggerFactory.getLogger(InputWatch.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

  private final OffsetSource.Connector connector;
  private final LongSupplier clock;
  private final long patienceMillis;

  /**
   * Each thread gets new watermarks, because nothing would report that an ended thread's had been
   * passed.
   */
  private volatile Watermarks watermarks = new Watermarks();

  private long demanded;
  private int users;
  private Map<String, Object> config = Map.of();
  private @Nullable Thread thread;

  /** The patience is how long to wait for what lies behind another producer's open transaction. */
  InputWatch(OffsetSource.Connector connector, LongSupplier clock, long patienceMillis) {
    this.clock = clock;
    this.connector = connector;
    this.patienceMillis = patienceMillis;
  }

  synchronized void join(Map<String, Object> streamsConfig) {
    config = streamsConfig;
    users++;
  }

  synchronized void leave() {
    if (--users == 0 && thread != null) {
      thread.interrupt();
      thread = null;
      watermarks = new Watermarks();
    }
  }

  Watermarks watermarks() {
    return watermarks;
  }

  /** Asks for watermarks no earlier than this time. */
  synchronized void demand(long time) {
    if (thread == null && users > 0) {
      Map<String, Object> streamsConfig = config;
      Watermarks own = watermarks;
      thread = new Thread(() -> run(streamsConfig, own), "credence-input-watch");
      thread.setDaemon(true);
      thread.start();
    }
    if (time > demanded) {
      demanded = time;
      notifyAll();
    }
  }

  private void run(Map<String, Object> streamsConfig, Watermarks found) {
    try (OffsetSource offsets = connector.connect(streamsConfig)) {
      watch(new Probes(offsets, found, patienceMillis));
    } catch (InterruptedException | InterruptException e) {
      LOG.debug("The last task has closed");
    }
  }

  private void watch(Probes probes) throws InterruptedException {
    while (!Thread.currentThread().isInterrupted()) {
      boolean startAnother = awaitTurn(probes);
      try {
        probes.step(clock.getAsLong(), startAnother);
      } catch (RuntimeException e) {
        // Every failure is retried, because without this thread no request would be answered
        // again.
        LOG.info("Cannot tell how far the inputs have been read; trying again", e);
        Thread.sleep(LONGEST_PAUSE);
      }
    }
  }

  /** Waits until it is time to look again. Returns true if a new probe is wanted. */
  private synchronized boolean awaitTurn(Probes probes) throws InterruptedException {
    // The longer the newest probe has taken, the less a quick look is worth.
    long now = clock.getAsLong();
    long pause = SHORTEST_PAUSE.toMillis() + Math.max(0, now - probes.newest()) / 50;
    long nextLook = System.nanoTime() + Math.min(LONGEST_PAUSE.toMillis(), pause) * 1_000_000;
    while (demanded <= probes.newest() || probes.isFull()) {
      long left = nextLook - System.nanoTime();
      if (probes.isEmpty()) {
        wait();
      } else if (left > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } else {
        return false;
      }
    }
    return true;
  }
}
