package dev.credence.internal.group;

import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Counts the inputs that have been deleted, and wakes the threads that may be waiting for one.
 * Threads may share it.
 */
final class InputDeletions {
  private final Set<Thread> waiting = new HashSet<>();
  private int count;

  synchronized int count() {
    return count;
  }

  synchronized void add() {
    count++;
    waiting.forEach(Thread::interrupt);
    waiting.clear();
  }

  /**
   * Makes a call to Kafka that blocks. Returns false, without waiting for it, once the count is not
   * the known one.
   */
  boolean runWhileCountIs(int known, Runnable call) {
    synchronized (this) {
      if (count != known) {
        return false;
      }
      waiting.add(Thread.currentThread());
    }
    try {
      call.run();
    } catch (InterruptException e) {
      if (count() == known) {
        throw e;
      }
    } finally {
      stopWaiting();
    }
    return count() == known;
  }

  private synchronized void stopWaiting() {
    if (!waiting.remove(Thread.currentThread())) {
      Thread.interrupted();
    }
  }
}
