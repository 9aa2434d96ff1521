package dev.credence.internal.timeline;

import dev.credence.message.Counts;

/**
 * The counts of one stretch of event time. A {@link Resolution} says where that stretch starts and
 * ends.
 *
 * @param time the time of its newest observation
 */
public record Step(long time, long successes, long trials) {
  public Step plus(Step other) {
    return new Step(Math.max(time, other.time), successes + other.successes, trials + other.trials);
  }

  public Counts counts() {
    return new Counts((double) successes, (double) trials);
  }
}
