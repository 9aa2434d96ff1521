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
    // time lay in the future. A retraction with no time of its own is dated after its observation.
    // So what a step cannot hold passes to the one before it.
    long spareSuccesses = 0;
    long spareTrials = 0;
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      Step own =
          (spareSuccesses == 0 && spareTrials == 0
                  ? step
                  : step.plus(new Step(0, spareSuccesses, spareTrials)))
              .bounded();
      spareSuccesses += step.successes() - own.successes();
      spareTrials += step.trials() - own.trials();
      steps.set(i, own);
      successes -= own.successes();
      trials -= own.trials();
    }
    steps.removeIf(step -> step.trials() == 0);
    long time = Math.min(undatedAt, steps.isEmpty() ? totals.time() : steps.getFirst().time());
    return new Past(new Step(time, successes, trials).bounded(), steps);
  }
}
