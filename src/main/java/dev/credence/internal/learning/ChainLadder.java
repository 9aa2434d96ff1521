package dev.credence.internal.learning;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the delays of rewards without the bias of those that have been seen so far, which are
 * the short ones.
 *
 * <p>Among the trials that are old enough to have had a delay of b, F(a) / F(b) is the share of
 * their rewards up to b that had come by a, whatever their rates. Those ratios, from each bin to
 * the next, are multiplied together.
 */
public final class ChainLadder {
  /** Delays are taken into account once a model has matched this many rewards. */
  private static final int FEWEST_REWARDS = 100;

  /** A ratio from fewer rewards than this could scale all the shorter delays' shares wrongly. */
  private static final int FEWEST_IN_THE_LAST_RATIO = 20;

  /**
   * In each third of the ages seen, a tail that is yet to be seen is taken to fall to at most this
   * share.
   */
  private static final double SLOWEST_DECAY = 0.75;

  /**
   * Among the trials that are older than a bin's end: the rewards in that bin, and those in it or
   * before it.
   */
  private final long[] within;

  private final long[] upTo;

  private final long rewards;
  private final long youngestAge;

  private ChainLadder(long[] within, long[] upTo, long rewards, long youngestAge) {
    this.within = within;
    this.upTo = upTo;
    this.rewards = rewards;
    this.youngestAge = youngestAge;
  }

  static ChainLadder empty(int bins, long rewards, long youngestAge) {
    return new ChainLadder(new long[bins], new long[bins], rewards, youngestAge);
  }

  void addCohort(long age, long[] byBin) {
    long sum = 0;
    for (int bin = 0; bin < within.length && Delays.endOf(bin) <= age; bin++) {
      long count = bin < byBin.length ? byBin[bin] : 0;
      sum += count;
      within[bin] += count;
      upTo[bin] += sum;
    }
  }

  /**
   * Returns the sum of several shards' ladders, for a window that may differ from the one they had.
   */
  static ChainLadder sum(List<ChainLadder> ladders, long window) {
    ChainLadder sum =
        empty(
            Delays.binOf((double) window) + 1,
            ladders.stream().mapToLong(ladder -> ladder.rewards).sum(),
            ladders.stream()
                .filter(ladder -> ladder.rewards > 0)
                .mapToLong(ladder -> ladder.youngestAge)
                .min()
                .orElse(0));
    for (ChainLadder ladder : ladders) {
      for (int bin = 0; bin < Math.min(sum.within.length, ladder.within.length); bin++) {
        sum.within[bin] += ladder.within[bin];
        sum.upTo[bin] += ladder.upTo[bin];
      }
    }
    return sum;
  }

  long rewards() {
    return rewards;
  }

  /** Returns the delays, or nothing while too few rewards have been matched. */
  @Nullable Delays delays(long window) {
    if (rewards < FEWEST_REWARDS) {
      return null;
    }
    int known = within.length - 1;
    while (known >= 0 && upTo[known] < FEWEST_IN_THE_LAST_RATIO) {
      known--;
    }
    double[] shares = new double[within.length];
    double[] errors = new double[within.length];
    Arrays.fill(shares, 1);
    double variance = 0;
    for (int bin = known; bin > 0; bin--) {
      // The half keeps a ratio above zero where a bin holds the shortest delays so far.
      double reached = upTo[bin] + 0.5;
      shares[bin - 1] = shares[bin] * (1 - within[bin] / reached);
      variance += within[bin] / (reached * (reached - within[bin]));
      errors[bin - 1] = Math.sqrt(variance);
    }
    if (known > 0 && youngestAge < Delays.endOf(known) / 3) {
      extend(shares, errors, known, window);
    }
    return new Delays(shares, errors, window);
  }

  /**
   * While no trial is as old as the window, longer delays cannot have been seen. If trials and
   * rewards are both still coming, the rewards are taken to go on thinning out as they have, and
   * that guess is trusted only to within a half.
   */
  private static void extend(double[] shares, double[] errors, int known, long window) {
    double seen = Delays.endOf(known);
    double lastThird = 1 - Delays.interpolate(shares, seen * 2 / 3);
    double middleThird = 1 - lastThird - Delays.interpolate(shares, seen / 3);
    if (seen >= window || lastThird <= 0) {
      return;
    }
    double decay = Math.min(SLOWEST_DECAY, lastThird / middleThird);
    DoubleUnaryOperator growth =
        age ->
            1
                + lastThird
                    * decay
                    / (1 - decay)
                    * (1
                        - Math.pow(
                            decay, 3 * Math.max(0, Math.min(age, (double) window) / seen - 1)));
    for (int bin = 0; bin < shares.length; bin++) {
      double tail = growth.applyAsDouble(Delays.endOf(bin)) / growth.applyAsDouble((double) window);
      shares[bin] *= tail;
      errors[bin] = Math.hypot(errors[bin], Math.log(tail) / 2);
    }
  }

  void write(Packer out) {
    out.numbers(within).numbers(upTo).number(rewards).number(youngestAge);
  }

  static ChainLadder read(Unpacker in) {
    return new ChainLadder(in.numbers(), in.numbers(), in.number(), in.number());
  }
}
