package dev.credence.posterior;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * What is believed about a rate that holds still and now and then jumps. Immutable.
 *
 * <p>This is Bayesian online changepoint detection (Adams and MacKay, 2007). Each <em>run</em>
 * supposes that the last jump came just before some step, and has the ordinary posterior of the
 * counts since then. The belief is their mixture. Runs of similar length say nearly the same, so
 * they are merged, and a step costs the same however many came before it.
 */
public final class JumpFilter {
  private static final int MOST_RUNS = 24;

  /** Later evidence cannot revive a run that is this unlikely. */
  private static final double REFUTED = 1e-15;

  /** The posterior leaves out a run that is this unlikely. */
  private static final double UNSEEN = 1e-6;

  /** A run with more than this probability is merged less readily. */
  private static final double NOTABLE = 0.005;

  /**
   * Over a long time a jump is likely with no sign of it. One is named only if the counts raise its
   * odds this much.
   */
  private static final double TELLING_FACTOR = 5;

  /** The supposition that the rate has held still since some step. */
  public static final class Run {
    private final Grid grid;
    private final long stepBefore;
    private final long start;
    private final double successes;
    private final double failures;
    private final double logEvidence;

    // These two change only while the filter that holds the run is being made.
    private double probability;

    /** The number of jumps that was expected in the time that this run's start stands for. */
    private double hazard;

    private Run(
        Grid grid,
        long stepBefore,
        long start,
        double successes,
        double failures,
        double logEvidence,
        double probability,
        double hazard) {
      this.grid = grid;
      this.stepBefore = stepBefore;
      this.start = start;
      this.successes = successes;
      this.failures = failures;
      this.logEvidence = logEvidence;
      this.probability = probability;
      this.hazard = hazard;
    }

    /**
     * Returns the grid with this run's prior: the given one if there was no jump, and a much wider
     * one if there was.
     */
    public Grid grid() {
      return grid;
    }

    /** Returns the time of the run's first step, or 0 if it supposes no jump. */
    public long start() {
      return start;
    }

    /**
     * Returns the time of the last step before the run, or {@code Long.MIN_VALUE} if there is none.
     */
    public long stepBefore() {
      return stepBefore;
    }

    /** Returns the successes since the run began. */
    public double successes() {
      return successes;
    }

    /** Returns the failures since the run began. */
    public double failures() {
      return failures;
    }

    /** Returns the probability that the supposition is true. */
    public double probability() {
      return probability;
    }

    private double trials() {
      return successes + failures;
    }

    private Run plus(double moreSuccesses, double moreFailures) {
      double s = successes + moreSuccesses;
      double f = failures + moreFailures;
      return new Run(grid, stepBefore, start, s, f, grid.logEvidence(s, f), 0, hazard);
    }
  }

  /** What all the filters that follow from one start share. */
  private record Setup(
      Grid beforeJump, Grid afterJump, double emptyLogEvidence, double changeEvery) {}

  private final Setup setup;

  /** The oldest is first. */
  private final List<Run> runs;

  /** The time of the last step. It means nothing before the first trial. */
  private final long time;

  /** All the steps together, as if the rate had jumped before the first of them and never since. */
  private final Run whole;

  /** The log of the probability of all the steps, if waiting for a jump cost nothing. */
  private final double logEvidence;

  private JumpFilter(Setup setup, List<Run> runs, long time, Run whole, double logEvidence) {
    this.setup = setup;
    this.runs = runs;
    this.time = time;
    this.whole = whole;
    this.logEvidence = logEvidence;
  }

  /**
   * Starts from a grid's prior. Jumps are expected {@code changeEvery} apart, in the unit of the
   * steps' times.
   */
  public static JumpFilter of(Grid grid, double changeEvery) {
    if (!(changeEvery > 0)) {
      throw new IllegalArgumentException("changeEvery must be above 0, but is " + changeEvery);
    }
    Grid afterJump = grid.afterJump();
    double empty = afterJump.logEvidence(0, 0);
    return new JumpFilter(
        new Setup(grid, afterJump, empty, changeEvery),
        List.of(new Run(grid, Long.MIN_VALUE, 0, 0, 0, grid.logEvidence(0, 0), 1, 0)),
        0,
        new Run(afterJump, Long.MIN_VALUE, 0, 0, 0, empty, 0, 0),
        0);
  }

  /** Returns the belief after one more step. A step with no counts only lets time pass. */
  public JumpFilter after(long stepTime, double successes, double failures) {
    Grid.checkCounts(successes, failures);
    boolean hasTrials = whole.trials() > 0;
    if (hasTrials && stepTime < time) {
      throw new IllegalArgumentException(
          "a step at %d cannot follow one at %d".formatted(stepTime, time));
    }
    double hazard = hasTrials ? (stepTime - time) / setup.changeEvery : 0;
    List<Run> before = new ArrayList<>(runs);
    if (hazard > 0) {
      before.add(
          new Run(
              setup.afterJump,
              time,
              stepTime,
              0,
              0,
              setup.emptyLogEvidence,
              -LogOdds.expm1(-hazard),
              hazard));
    }
    List<Run> next = new ArrayList<>(before.size());
    double[] logGains = new double[before.size()];
    double highest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < logGains.length; i++) {
      next.add(before.get(i).plus(successes, failures));
      // A run that was there before also needs no jump to have come since.
      logGains[i] =
          next.get(i).logEvidence - before.get(i).logEvidence - (i < runs.size() ? hazard : 0);
      highest = Math.max(highest, logGains[i]);
    }
    double total = 0;
    for (int i = 0; i < logGains.length; i++) {
      next.get(i).probability = before.get(i).probability * Math.exp(logGains[i] - highest);
      total += next.get(i).probability;
    }
    for (Run run : next) {
      run.probability /= total;
    }
    next.removeIf(run -> run.probability < REFUTED);
    if (next.size() > MOST_RUNS) {
      mergeClosest(next);
    }
    return new JumpFilter(
        setup,
        next,
        stepTime,
        whole.plus(successes, failures),
        logEvidence + highest + Math.log(total) + hazard);
  }

  /**
   * The likelier of the two neighbours takes the other's probability, so a real jump keeps its
   * exact start.
   */
  private void mergeClosest(List<Run> next) {
    int closest = 0;
    double leastLoss = Double.POSITIVE_INFINITY;
    for (int i = isJump(next.getFirst()) ? 0 : 1; i + 1 < next.size(); i++) {
      Run older = next.get(i);
      Run newer = next.get(i + 1);
      double loss =
          (older.trials() - newer.trials())
              / (older.trials() + 1)
              * (NOTABLE + Math.min(older.probability, newer.probability));
      if (loss < leastLoss) {
        leastLoss = loss;
        closest = i;
      }
    }
    Run dropped =
        next.remove(
            next.get(closest).probability < next.get(closest + 1).probability
                ? closest
                : closest + 1);
    next.get(closest).probability += dropped.probability;
    next.get(closest).hazard += dropped.hazard;
  }

  @SuppressWarnings("ReferenceEquality") // A grid has no other equality.
  private boolean isJump(Run run) {
    return run.grid != setup.beforeJump;
  }

  /** Returns the runs, oldest first. Their probabilities sum to 1. */
  public List<Run> runs() {
    return Collections.unmodifiableList(runs);
  }

  /** Returns the posterior of the rate at the last step. */
  public Posterior posterior() {
    return setup.beforeJump.mixture(
        likelyRuns().stream()
            .map(run ->
                new Grid.Part(
                    run.grid, Likelihood.of(run.successes, run.failures), run.probability))
            .toList());
  }

  /** Returns the runs that are likely enough to show in the posterior, oldest first. */
  public List<Run> likelyRuns() {
    return runs.stream().filter(run -> run.probability > UNSEEN).toList();
  }

  /**
   * Returns the time of the step that the last jump likeliest came before, if the counts show a
   * jump.
   */
  public OptionalLong lastJump() {
    Run likeliest = null;
    double older = 0;
    double olderThanLikeliest = 0;
    for (Run run : runs) {
      if (isJump(run)
          && run.trials() > 0
          && (likeliest == null || run.probability > likeliest.probability)) {
        likeliest = run;
        olderThanLikeliest = older;
      }
      older += run.probability;
    }
    boolean likely = isJump(runs.getFirst()) || runs.getFirst().probability < 0.5;
    // A rate that has always been far from the prior would otherwise seem to jump at the second
    // step.
    boolean oneRateFitsWorse = logEvidence > whole.logEvidence - setup.emptyLogEvidence;
    return likely
            && oneRateFitsWorse
            && likeliest != null
            && likeliest.probability
                > TELLING_FACTOR
                    * Math.expm1(likeliest.hazard)
                    * Math.max(REFUTED, olderThanLikeliest)
        ? OptionalLong.of(likeliest.start)
        : OptionalLong.empty();
  }
}
