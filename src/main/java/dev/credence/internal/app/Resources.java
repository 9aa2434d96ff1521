package dev.credence.internal.app;

import dev.credence.internal.cluster.ClusterProblem;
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

  /** Returns parts that are also closed when the process is told to end, as by Ctrl-C. */
  public static Resources closedOnExit() {
    Resources resources = new Resources();
    Runtime.getRuntime().addShutdownHook(new Thread(resources::close, "credence-shutdown"));
    return resources;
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
