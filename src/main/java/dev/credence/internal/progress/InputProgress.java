package dev.credence.internal.progress;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the tasks how far the input has been read. A request must wait for the observations that
 * were sent before it, and a trial may be dropped only when its reward cannot still be in a
 * backlog.
 */
public interface InputProgress {
  /** Events that happened together may be written this far apart, by different producers. */
  long PRODUCERS_SKEW_MILLIS = 1000;

  /** Starts to follow one task, in an application with these Streams properties. */
  Task join(Stage stage, int partition, Map<String, Object> streamsConfig);

  /**
   * Notes that requests were read at this time of the {@link RequestClock}, so that their wait can
   * overlap the shuffle.
   */
  void expectRequests(long time);

  /** The progress of one task. */
  interface Task extends AutoCloseable {
    /** Notes that the task has dealt with all of its shuffle before this offset. */
    void readTo(long offset);

    /** Returns the progress that expiry waits for, by the wall clock. */
    Progress forExpiry();

    /**
     * Returns the progress that alerts wait for, by the wall clock. It also allows for producers
     * that are a little late.
     */
    Progress forAlerts();

    /** Returns the progress that requests wait for, by the {@link RequestClock}. */
    Progress forRequests();

    @Override
    void close();
  }

  /** Returns the progress of input that is processed as soon as it is written, as in a test. */
  static InputProgress immediate() {
    return new ImmediateProgress();
  }

  /**
   * Returns progress that is found from a cluster's offsets. With no {@code forRequests}, requests
   * do not wait.
   */
  static InputProgress watching(
      OffsetSource.Connector forExpiry, OffsetSource.@Nullable Connector forRequests) {
    return new WatchedProgress(forExpiry, forRequests);
  }
}
