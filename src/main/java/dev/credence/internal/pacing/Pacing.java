package dev.credence.internal.pacing;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * Decides when an instance commits and publishes, from what it has lately been pressed by.
 *
 * <p>A commit costs several round trips and an fsync, and a decision waits for one at each hop. So
 * commits come very soon while there are requests, soon while there are none, and in a backlog with
 * no requests only at the long {@code commit.interval.ms}.
 *
 * <p>Every partition that a transaction writes to makes it slower. So while there are requests, all
 * tasks publish on the same beat, and most transactions hold no snapshot. In a backlog most
 * snapshots would be outdated within moments, so there is only a short turn on each beat.
 */
public final class Pacing {
  /**
   * The instance counts as behind for this long after the last sign of a backlog, which is longer
   * than a thread gathers input.
   */
  private static final long BEHIND_MILLIS = 250;

  /** The instance counts as deciding for this long after the last request. */
  private static final long DECIDING_MILLIS = 2000;

  private static final int BACKLOG_BATCH_BYTES = 16 * 1024;

  /** With no delay at all, Streams would commit after each record and fall behind. */
  private static final long DECIDING_DELAY_MILLIS = 5;

  private static final long BUSY_DECIDING_DELAY_MILLIS = 20;
  private static final long USUAL_DELAY_MILLIS = 100;

  /** Input that stays unread for this long is a deep backlog, and no passing delay. */
  private static final long DEEP_BACKLOG_MILLIS = 500;

  /**
   * Requests that do not wait are answered in a deep backlog too. Commits this far apart leave most
   * of the time for reading.
   */
  private static final long BACKLOG_DECIDING_DELAY_MILLIS = 300;

  private static final long BEAT_MILLIS = 250;
  private static final Duration TURN = Duration.ofMillis(10);
  private static final Duration TURN_WHEN_BEHIND = Duration.ofMillis(6);

  /**
   * A turn in a backlog grows by its usual length for each such time that the oldest key is
   * overdue, which bounds a snapshot's age.
   */
  private static final long OVERDUE_FOR_ANOTHER_TURN_MILLIS = 2000;

  /**
   * A thread's shards take their turns one after another, and must be done before the instance
   * stops counting as behind.
   */
  private static final Duration LONGEST_TURN = Duration.ofMillis(40);

  private final LongSupplier clock;
  private final boolean requestsWait;
  private final boolean beatFitsInterval;
  private volatile long behindUntil;
  private volatile long decidingUntil;
  private volatile long deepUntil;

  /** The clock gives milliseconds. All of an instance's tasks share one policy. */
  public Pacing(LongSupplier clock, Duration snapshotInterval, boolean requestsWait) {
    this.requestsWait = requestsWait;
    this.clock = clock;
    beatFitsInterval = snapshotInterval.toMillis() > BEAT_MILLIS;
  }

  long now() {
    return clock.getAsLong();
  }

  public void sawRequest() {
    decidingUntil = now() + DECIDING_MILLIS;
  }

  /**
   * Notes that a partition has more than has just been read of it, and for how long that has been
   * so. One that catches up between two commits is no deep backlog, however often it falls behind.
   */
  public void sawUnreadInput(Duration backlog) {
    if (backlog.toMillis() >= DEEP_BACKLOG_MILLIS) {
      deepUntil = now() + DEEP_BACKLOG_MILLIS;
    }
    sawBacklog();
  }

  /**
   * Returns true if input has been waiting for so long that no request which waits for it can be
   * answered soon.
   */
  public boolean isDeepInABacklog() {
    return isBehind() && now() < deepUntil;
  }

  void sawBacklog() {
    behindUntil = now() + BEHIND_MILLIS;
  }

  /**
   * Notes that a shuffle's batch has been dealt with. A large one is a sign of a backlog, since
   * only a large poll makes one, and no input is polled while it is worked on.
   */
  public void finishedBatch(int bytes) {
    if (bytes >= BACKLOG_BATCH_BYTES) {
      sawBacklog();
    }
  }

  boolean isBehind() {
    return now() < behindUntil;
  }

  private boolean isDeciding() {
    return now() < decidingUntil;
  }

  /**
   * Returns how many milliseconds after a write to commit, or nothing if that can wait for the end
   * of the backlog. A write is urgent if a decision may depend on it.
   */
  OptionalLong commitDelay(boolean urgent) {
    if (urgent && isDeciding() && isDeepInABacklog()) {
      // A request that waits for the backlog is answered sooner if no commit slows the reading.
      return requestsWait ? OptionalLong.empty() : OptionalLong.of(BACKLOG_DECIDING_DELAY_MILLIS);
    }
    if (urgent && isDeciding()) {
      return OptionalLong.of(isBehind() ? BUSY_DECIDING_DELAY_MILLIS : DECIDING_DELAY_MILLIS);
    }
    return isBehind() ? OptionalLong.empty() : OptionalLong.of(USUAL_DELAY_MILLIS);
  }

  /**
   * Returns how long a task may publish before commits and requests get their turn, given by how
   * many milliseconds its oldest key is overdue.
   */
  public Duration publishingTurn(long overdue) {
    return isBehind()
        ? Collections.min(
            List.of(
                LONGEST_TURN,
                TURN_WHEN_BEHIND.multipliedBy(
                    1 + Math.max(0, overdue) / OVERDUE_FOR_ANOTHER_TURN_MILLIS)))
        : TURN;
  }

  /**
   * Returns the time of a task's next turn at publishing.
   *
   * @param due when the task next has something to publish
   * @param now the time by the same clock as {@code due}
   * @param workLeft whether the task's last turn ended with keys still due
   */
  public long nextPublishing(long due, long now, boolean workLeft) {
    boolean onBeat = isBehind() || (isDeciding() && beatFitsInterval && !workLeft);
    return onBeat && due != Long.MAX_VALUE
        ? (Math.max(due, now) / BEAT_MILLIS + 1) * BEAT_MILLIS
        : due;
  }
}
