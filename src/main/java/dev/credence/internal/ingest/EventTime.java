package dev.credence.internal.ingest;

import java.time.Duration;
import java.time.Instant;

/**
 * Gives an event its time. The answer depends on the record and not on when it is read, so that a
 * trial that is read live and a reward that is read after downtime still match.
 */
public final class EventTime {
  /**
   * A timestamp before March 1973 is a stand-in, or is in seconds, and so cannot correct a time.
   */
  private static final long EARLIEST_TIMESTAMP = 100_000_000_000L;

  /** No clock or time zone is wrong by more than this, so a later time is nonsense. */
  private static final long MOST_AHEAD = Duration.ofDays(1).toMillis();

  private EventTime() {}

  /**
   * Returns the stated time, unless it is later than the record's timestamp. Nothing happens after
   * it is recorded, and a time in the future would age all of its key's evidence at once.
   */
  static long of(long stated, long timestamp, long now) {
    long latest =
        timestamp >= EARLIEST_TIMESTAMP && isUsable(timestamp, now) ? timestamp : now + MOST_AHEAD;
    return stated <= latest ? stated : writtenAt(timestamp, now);
  }

  /** Returns a time in milliseconds, or the end of time if it has too many. */
  static long millisOf(Instant time) {
    return time.getEpochSecond() < Long.MAX_VALUE / 1000 ? time.toEpochMilli() : Long.MAX_VALUE;
  }

  /** Returns a record's timestamp. The clock stands in only for one that is missing or nonsense. */
  static long writtenAt(long timestamp, long now) {
    return isUsable(timestamp, now) ? timestamp : now;
  }

  /**
   * Returns the time at which an event's evidence counts. Trials and rewards match by their own
   * times, but one record from a producer whose clock is hours fast must not age all the rest of
   * its key.
   */
  static long countedAt(long time, long now) {
    return Math.min(time, now);
  }

  private static boolean isUsable(long timestamp, long now) {
    return timestamp >= 0 && timestamp <= now + MOST_AHEAD;
  }
}
