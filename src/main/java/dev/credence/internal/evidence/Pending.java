package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.learning.Delays;
import dev.credence.internal.model.Memory;
import dev.credence.internal.timeline.Resolution;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Counts;
import dev.credence.posterior.Likelihood;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The trials of an arm that are too young to have had all their rewards.
 *
 * <p>At an age by which a share F of the rewards have come, a trial with none has the likelihood 1
 * − q·F. Where plain counts are needed, as in the search for jumps, <em>settled</em> counts stand
 * in. In those, such a trial is the fraction of a failure that pulls the rate just as hard.
 */
final class Pending {
  static final Pending NONE = new Pending(List.of(), 0);

  /**
   * Steps with similar shares become one factor of the likelihood. That errs in proportion to the
   * rate, so a low one needs few.
   */
  private static final int FEWEST_GROUPS = 3;

  private static final int MOST_GROUPS = 16;

  private static final double HIGHEST_RATE = 0.95;

  /**
   * An arm with fewer young trials gets rounded shares, so that sparse keys can share a posterior.
   */
  private static final int FEW_TRIALS = 50;

  private static final int BITS_OF_A_ROUNDED_SHARE = 5;

  /**
   * The young trials of one step.
   *
   * @param inUse their counts, as far as they have faded
   * @param unrewarded how many have had no reward
   * @param error the standard error of the share, relative to it
   */
  private record Cohort(long time, Counts inUse, double unrewarded, double share, double error) {}

  /**
   * A cohort as it counts.
   *
   * @param trust under 1 where the share is less sure than the counts, which widens the posterior
   *     to allow for that
   * @param failure the fraction of a failure that each trial with no reward settles to
   */
  private record Weighed(Cohort cohort, double trust, double failure) {}

  /** The oldest is first. */
  private final List<Weighed> steps;

  private final int groups;

  private Pending(List<Weighed> steps, int groups) {
    this.groups = groups;
    this.steps = steps;
  }

  /**
   * Returns what is pending of some arms' trials up to a clock, at which their counts in use are
   * given.
   */
  static Pending of(KeyState state, List<ArmState> arms, Memory memory, long clock, Counts inUse) {
    if (!areYoung(state, clock)) {
      return NONE;
    }
    Delays delays = requireNonNull(state.pool().delays());
    List<TrialsWithIds> trials = withIds(arms);
    List<Cohort> cohorts =
        cohorts(
            TrialsWithIds.youngSteps(trials, state.readTo()),
            delays,
            TrialsWithIds.immediateShare(trials),
            state.readTo(),
            memory,
            clock);
    return cohorts.isEmpty() ? NONE : weigh(cohorts, inUse);
  }

  private static List<TrialsWithIds> withIds(List<ArmState> arms) {
    return arms.stream().map(ArmState::withIds).filter(Objects::nonNull).toList();
  }

  /**
   * Returns true if a time falls within one of an arm's young steps, so that it is unknown what was
   * pending then.
   */
  static boolean splitsAStep(KeyState state, ArmState arm, long time) {
    return areYoung(state, time)
        && TrialsWithIds.youngSteps(withIds(List.of(arm)), state.readTo()).stream()
            .anyMatch(step ->
                step.time() > time
                    && Resolution.YOUNG.startOf(step.time(), state.readTo()) <= time
                    && step.time() / Resolution.MINUTE == time / Resolution.MINUTE);
  }

  /** Returns true if trials at this time may have rewards to come. */
  static boolean areYoung(KeyState state, long time) {
    Delays delays = state.pool().delays();
    return delays != null && delays.shareAt((double) (state.readTo() - time)) < 1;
  }

  private static List<Cohort> cohorts(
      List<Step> young, Delays delays, double immediate, long readTo, Memory memory, long clock) {
    boolean few = young.stream().mapToLong(Step::trials).sum() < FEW_TRIALS;
    List<Cohort> cohorts = new ArrayList<>();
    long before = 0;
    for (Step step : young) {
      // A step knows only its newest time. Its other trials are taken to be spread evenly before
      // that.
      long start = Math.max(before, Resolution.YOUNG.startOf(step.time(), readTo));
      double age =
          readTo
              - step.time()
              + (step.time() - start) * (step.trials() - 1.0) / (2.0 * step.trials());
      before = step.time();
      double rewarded = step.trials() <= 0 || step.time() > clock ? 1 : delays.shareAt(age);
      double share = 1 - (1 - immediate) * (1 - rewarded);
      if (share < 1) {
        long successes = step.bounded().successes();
        Evidence evidence = new Evidence(memory);
        evidence.add(successes, step.trials(), (long) (readTo - age));
        cohorts.add(
            new Cohort(
                step.time(),
                evidence.inUse(clock),
                (double) (step.trials() - successes),
                few ? rounded(share) : share,
                share > 0 ? delays.errorAt(age) * (share - immediate) / share : 0));
      }
    }
    return cohorts;
  }

  private static double rounded(double share) {
    double nearer = Math.min(share, 1 - share);
    double unit = Math.scalb(1.0, Math.getExponent(nearer) - BITS_OF_A_ROUNDED_SHARE);
    return unit * Math.rint(share / unit);
  }

  /**
   * All the shares err together. Each cohort's trust adds its part of that error to the variance of
   * the log of the rate.
   */
  private static Pending weigh(List<Cohort> cohorts, Counts inUse) {
    double exposure =
        inUse.trials()
            - cohorts.stream().mapToDouble(each -> each.inUse.trials() * (1 - each.share)).sum();
    double rate =
        inUse.successes() == 0
            ? 0
            : Math.min(HIGHEST_RATE, inUse.successes() / Math.max(inUse.successes(), exposure));
    double pull =
        cohorts.stream()
            .mapToDouble(each -> each.error * each.inUse.successes() / (1 - rate * each.share))
            .sum();
    return new Pending(
        cohorts.stream()
            .map(each ->
                new Weighed(
                    each,
                    1 / (1 + each.error * pull),
                    each.share * (1 - rate) / (1 - rate * each.share)))
            .toList(),
        Math.max(FEWEST_GROUPS, (int) Math.ceil(MOST_GROUPS * Math.sqrt(rate))));
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  /** Returns the trials after one time, up to and including another. */
  Pending between(long after, long upTo) {
    if (isEmpty() || upTo < steps.getFirst().cohort.time) {
      return NONE;
    }
    int first = firstAfter(after);
    return new Pending(steps.subList(first, Math.max(first, firstAfter(upTo))), groups);
  }

  private int firstAfter(long time) {
    int low = 0;
    for (int high = steps.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (steps.get(middle).cohort.time <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns the settled form of plain counts that include these trials. */
  Counts settle(Counts plain) {
    return shift(plain, -1);
  }

  /** Undoes {@link #settle}. */
  Counts plain(Counts settled) {
    return shift(settled, 1);
  }

  private Counts shift(Counts counts, int sign) {
    if (isEmpty()) {
      return counts;
    }
    double successes = counts.successes();
    double failures = counts.failures();
    for (Weighed step : steps) {
      successes += sign * step.cohort.inUse.successes() * (1 - step.trust);
      failures += sign * step.cohort.inUse.failures() * (1 - step.trust * step.failure);
    }
    return new Counts(Math.max(0, successes), Math.max(0, successes) + Math.max(0, failures));
  }

  /** Returns the likelihood that settled counts which include these trials stand for. */
  Likelihood likelihood(Counts settled) {
    double failures = settled.failures();
    for (Weighed step : steps) {
      failures -= step.cohort.inUse.failures() * step.trust * step.failure;
    }
    return new Likelihood(
        settled.successes(),
        Math.max(0, failures),
        inGroups(step -> step.trust * step.cohort.inUse.failures()));
  }

  /** Returns the trials that may yet be rewarded, none of them faded. */
  List<Likelihood.Waiting> unrewarded() {
    return inGroups(step -> step.cohort.unrewarded);
  }

  private List<Likelihood.Waiting> inGroups(ToDoubleFunction<Weighed> trialsOf) {
    if (isEmpty()) {
      return List.of();
    }
    double[] trials = new double[groups];
    double[] shares = new double[groups];
    for (Weighed step : steps) {
      // The groups are narrowest near 0 and 1.
      double share = step.cohort.share;
      int group =
          Math.min(groups - 1, (int) (groups * (1 + Math.sqrt(share) - Math.sqrt(1 - share)) / 2));
      trials[group] += trialsOf.applyAsDouble(step);
      shares[group] += trialsOf.applyAsDouble(step) * share;
    }
    return IntStream.range(0, groups)
        .filter(group -> trials[group] > 0)
        .mapToObj(group ->
            new Likelihood.Waiting(trials[group], Math.min(1, shares[group] / trials[group])))
        .toList();
  }

  /**
   * Returns when the newest trials will have had this much more of their rewards. There must be
   * some.
   */
  long timeOfNext(double moreOfTheRewards, Delays delays) {
    Cohort newest = steps.getLast().cohort;
    return newest.time + delays.ageAt(newest.share + moreOfTheRewards);
  }
}
