package dev.credence.internal.pooling;

import dev.credence.internal.progress.Progress;

/**
 * The time to which a shard's trials have aged. By the wall clock, trials in a backlog would seem
 * to have had their rewards. So this is the newest event time that has arrived or, if that is
 * later, a time by which all input is known to have arrived.
 */
final class InputClock {
  /** Asking the cluster takes several calls, so events that are this recent spare it. */
  private static final long FRESH_MILLIS = 1000;

  private long readTo;

  /** The time that is being waited for, or 0. A newer one could stay out of reach for ever. */
  private long asked;

  long readTo() {
    return readTo;
  }

  void saw(long eventTime, long now) {
    readTo = Math.max(readTo, Math.min(eventTime, now));
  }

  void advance(long now, Progress progress) {
    takeAnswer(progress);
    if (asked == 0 && now - readTo >= FRESH_MILLIS) {
      asked = now;
      takeAnswer(progress);
    }
  }

  private void takeAnswer(Progress progress) {
    if (asked != 0 && progress.reached(asked)) {
      readTo = Math.max(readTo, asked);
      asked = 0;
    }
  }
}
