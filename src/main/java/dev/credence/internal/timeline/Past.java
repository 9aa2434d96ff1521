package dev.credence.internal.timeline;

import java.util.List;

/**
 * An arm's counts in order of event time. No step has more successes than trials, and with the
 * undated counts they sum to the arm's totals.
 *
 * @param undated what the first release counted, which kept no times; it comes before all the steps
 */
public record Past(Step undated, List<Step> steps) {
  /**
   * Takes merged steps, in a list that it may change, the totals, and the time of the newest
   * undated observation.
   */
  public static Past of(List<Step> steps, Step totals, long undatedAt) {
    long successes = totals.successes();
    long trials = totals.trials();
    // A reward has its trial's time. But that trial may be undated, or have counted earlier as its
    // time lay in the future.
    long surplus = 0;
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      long own = Math.min(step.trials(), step.successes() + surplus);
      surplus += step.successes() - own;
      if (own != step.successes()) {
        steps.set(i, new Step(step.time(), own, step.trials()));
      }
      successes -= own;
      trials -= step.trials();
    }
    steps.removeIf(step -> step.trials() == 0);
    long time = Math.min(undatedAt, steps.isEmpty() ? totals.time() : steps.get(0).time());
    return new Past(
        new Step(time, Math.max(0, Math.min(successes, trials)), Math.max(0, trials)), steps);
  }
}
