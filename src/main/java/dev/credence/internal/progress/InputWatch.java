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
  private static final int LOOKS_IN_A_WAIT = 20;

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
    long lookedAt = System.nanoTime() - LONGEST_PAUSE.toNanos();
    while (!Thread.currentThread().isInterrupted()) {
      boolean startAnother = awaitTurn(probes, lookedAt);
      try {
        // A new probe notes the ends at once, since every event that comes before that is one more
        // to wait for.
        if (startAnother) {
          probes.start(clock.getAsLong());
        }
        if (nanosToNextLook(probes, lookedAt) <= 0) {
          probes.look(clock.getAsLong());
          lookedAt = System.nanoTime();
        }
      } catch (RuntimeException e) {
        // Every failure is retried, because without this thread no request would be answered again.
        LOG.info("Cannot tell how far the inputs have been read; trying again", e);
        Thread.sleep(LONGEST_PAUSE);
      }
    }
  }

  /**
   * Waits until it is time to look again, or a new probe is wanted. Returns true for the latter.
   */
  private synchronized boolean awaitTurn(Probes probes, long lookedAt) throws InterruptedException {
    while (demanded <= probes.newest() || probes.isFull()) {
      long left = nanosToNextLook(probes, lookedAt);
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

  /**
   * Looks take the brokers' time from the commits that they wait for, so they slow down as those
   * do.
   */
  private long nanosToNextLook(Probes probes, long lookedAt) {
    long waited = clock.getAsLong() - probes.waitingSince();
    long pause =
        Math.clamp(waited / LOOKS_IN_A_WAIT, SHORTEST_PAUSE.toMillis(), LONGEST_PAUSE.toMillis());
    return lookedAt + TimeUnit.MILLISECONDS.toNanos(pause) - System.nanoTime();
  }
}
