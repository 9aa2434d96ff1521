package dev.credence.internal.app;

import dev.credence.internal.client.ClusterProblem;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Things that are closed in the reverse of the order in which they were opened, from any thread.
 */
public final class Resources implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private boolean closed;

  private volatile boolean processIsEnding;

  /** Work that opens resources. */
  public interface Job {
    void run(Resources resources) throws IOException, InterruptedException;
  }

  /**
   * Runs a job, and closes what it opened when it ends or when the process is told to, as by
   * Ctrl-C.
   */
  public static void runUntilExit(Job job) throws IOException, InterruptedException {
    Resources resources = new Resources();
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(resources::closeOnExit, "credence-shutdown"));
    } catch (IllegalStateException alreadyEnding) {
      return;
    }
    try (resources) {
      job.run(resources);
    } catch (RuntimeException | ExceptionInInitializerError e) {
      // A job whose parts are closed under it fails in any number of ways, and none is news.
      if (!resources.processIsEnding) {
        throw e;
      }
    }
  }

  private void closeOnExit() {
    processIsEnding = true;
    close();
  }

  /** Opens a resource. A close waits for this, so one that is half open is never left behind. */
  public synchronized <T extends AutoCloseable> T open(Supplier<T> opener) {
    if (closed) {
      throw new ClusterProblem("stopped while starting");
    }
    T part = opener.get();
    open.push(part);
    return part;
  }

  @Override
  public synchronized void close() {
    closed = true;
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        LOG.warn("A part did not close cleanly", e);
      }
    }
  }
}
