package dev.credence.internal.progress;

import java.util.Map;
import java.util.function.Function;

/**
 * Tells the tasks how far the input has been read. A request must wait for the observations that
 * were sent before it, and a trial may be dropped only when its reward cannot still be in a
 * backlog.
 */
public interface InputProgress {
  /** Starts to follow one task, in an application with these Streams properties. */
  Task join(Stage stage, int partition, Map<String, Object> streamsConfig);

  /** Notes that requests were read at this time, so that their wait can overlap the shuffle. */
  void expectRequests(long time);

  /** The progress of one task. */
  interface Task extends AutoCloseable {
    /** Notes that the task has dealt with all of its shuffle before this offset. */
    void readTo(long offset);

    /** Returns the progress that expiry waits for. */
    Progress forExpiry();

    /** Returns the progress that requests wait for. */
    Progress forRequests();

    @Override
    void close();
  }

  /** Returns the progress of input that is processed as soon as it is written, as in a test. */
  static InputProgress immediate() {
    return new ImmediateProgress();
  }

  /** Returns progress that is found from a cluster's offsets, which the function connects to. */
  static InputProgress watching(
      Function<Map<String, Object>, OffsetSource> connector, boolean requestsWait) {
    return new WatchedProgress(connector, requestsWait);
  }
}
