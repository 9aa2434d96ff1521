package dev.credence.streams;

import java.time.Duration;

/**
 * When one task publishes, and for how long. It works in short turns, so that commits and requests
 * get theirs.
 *
 * <p>Every partition that a transaction writes to makes it slower. So while decisions are waiting
 * on commits, all tasks take their turns on the same beat, and most transactions hold no snapshot.
 * In a backlog most snapshots would be outdated within moments, so there is only a short turn on
 * each beat: a few keys are still published on schedule, and many coalesce for longer.
 */
final class PublishingTurns {
  private static final Duration TURN = Duration.ofMillis(10);
  private static final Duration TURN_WHEN_BEHIND = Duration.ofMillis(6);
  private static final long BEAT_MILLIS = 250;

  private final Pressure pressure;
  private final boolean beatFitsInterval;
  private boolean workLeft;

  PublishingTurns(Pressure pressure, Duration interval) {
    this.pressure = pressure;
    beatFitsInterval = interval.toMillis() > BEAT_MILLIS;
  }

  Budget budget(long now) {
    return Budget.of(pressure.isBehind(now) ? TURN_WHEN_BEHIND : TURN);
  }

  void ended(boolean withWorkLeft) {
    workLeft = withWorkLeft;
  }

  /** Returns the time of the next turn, given when there is work. */
  long next(long due, long now) {
    boolean onBeat =
        pressure.isBehind(now) || (pressure.isDeciding(now) && beatFitsInterval && !workLeft);
    return onBeat && due != Long.MAX_VALUE
        ? (Math.max(due, now) / BEAT_MILLIS + 1) * BEAT_MILLIS
        : due;
  }
}
