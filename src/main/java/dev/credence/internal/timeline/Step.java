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

  /**
   * Returns the nearest counts that trials could have. Rewards and retractions can leave others.
   */
  public Step bounded() {
    long most = Math.max(0, trials);
    return successes >= 0 && successes <= trials
        ? this
        : new Step(time, Math.max(0, Math.min(successes, most)), most);
  }

  public boolean isEmpty() {
    return successes == 0 && trials == 0;
  }
}
