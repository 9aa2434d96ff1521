package dev.credence.posterior;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Feeds a {@link Contest} from auto grids, whose cells differ from arm to arm. Each step is as fine
 * as the finest arm that can still win there. A position is the log-odds of a value as a share of
 * the highest payoff, negated if lower is better.
 */
final class CellSweep {
  /**
   * Where an arm with a lower payoff nears a rate of 1, its cells become finer than a position can
   * tell.
   */
  private static final double FINEST_SCALED_STEP = 1e-12;

  /**
   * An arm, with its payoff as a share of the highest. It has the positions from {@code start} to
   * {@code end}.
   */
  private record Arm(CellPosterior posterior, double worth, double start, double end) {}

  private final Arm[] arms;
  private final int sign;
  private final double highestPayoff;
  private final Contest contest;

  CellSweep(List<Posterior> posteriors, double[] payoffs, Goal goal, Contest contest) {
    this.sign = goal == Goal.MAX ? 1 : -1;
    this.contest = contest;
    highestPayoff = Arrays.stream(payoffs).max().orElseThrow();
    arms = new Arm[payoffs.length];
    for (int i = 0; i < arms.length; i++) {
      CellPosterior posterior = (CellPosterior) posteriors.get(i);
      double worth = payoffs[i] / highestPayoff;
      double lowest = sign * scaled(posterior.lowestEdge(), worth);
      double highest = sign * scaled(posterior.highestEdge(), worth);
      arms[i] = new Arm(posterior, worth, Math.min(lowest, highest), Math.max(lowest, highest));
    }
  }

  /** Returns the log-odds of a rate times a factor of at most 1. */
  private static double scaled(double logOdds, double worth) {
    return worth == 1 ? logOdds : Math.log(worth) - LogOdds.logSum(-logOdds, Math.log(1 - worth));
  }

  void run() {
    Arm[] leader = {arms[contest.leader()]};
    // Short of this position some arm is surely better, so only the leader's loss accrues.
    double allInPlay = Stream.of(arms).mapToDouble(Arm::start).max().orElseThrow();
    double end = Stream.of(arms).mapToDouble(Arm::end).max().orElseThrow();
    double position = leader[0].start;
    // What the other arms have before the leader starts is no part of the first cell.
    double shortfall = contest.advance(reachedAt(position));
    while (position < end) {
      double next =
          position < allInPlay
              ? Math.min(allInPlay, position + step(leader, position))
              : position + step(arms, position);
      double nextShortfall = contest.advance(reachedAt(next));
      double span =
          highestPayoff * Math.abs(LogOdds.toRate(sign * next) - LogOdds.toRate(sign * position));
      contest.addLoss(span * (shortfall + nextShortfall) / 2);
      shortfall = nextShortfall;
      position = next;
    }
  }

  private double[] reachedAt(double position) {
    double odds = Math.exp(sign * position);
    double[] reached = new double[arms.length];
    for (int i = 0; i < reached.length; i++) {
      Arm arm = arms[i];
      if (position >= arm.end) {
        reached[i] = 1;
      } else if (position > arm.start) {
        double below = arm.posterior.belowLogOdds(ownLogOdds(arm, sign * position, odds));
        reached[i] = sign > 0 ? below : 1 - below;
      }
    }
    return reached;
  }

  /**
   * Returns the log-odds of the rate at which an arm has a value. That is infinite for a value that
   * it cannot reach.
   */
  private static double ownLogOdds(Arm arm, double logOdds, double odds) {
    return arm.worth == 1 ? logOdds : logOdds - Math.log(Math.max(0, room(arm, odds)));
  }

  /** Returns the value's odds over the odds of the arm's own rate. */
  private static double room(Arm arm, double odds) {
    return arm.worth - (1 - arm.worth) * odds;
  }

  private double step(Arm[] among, double position) {
    double step = finest(among, position, position);
    // Wide cells narrow quickly towards a peak, so look at where the step would land, too.
    step = Math.min(step, Math.max(step / 4, finest(among, position, position + step)));
    // The contest takes densities as flat within a step; half a cell keeps that error under 0.001.
    return step / 2;
  }

  /** Returns the narrowest cell at one position, of the arms that have not ended at another. */
  private double finest(Arm[] among, double reached, double position) {
    double odds = Math.exp(sign * position);
    double finest = Double.POSITIVE_INFINITY;
    for (Arm arm : among) {
      if (reached < arm.end) {
        double width = arm.posterior.widthAt(ownLogOdds(arm, sign * position, odds));
        finest =
            Math.min(
                finest,
                arm.worth == 1
                    ? width
                    : Math.max(
                        FINEST_SCALED_STEP * Math.max(1, Math.abs(position)),
                        width * Math.abs(room(arm, odds)) / arm.worth));
      }
    }
    return finest;
  }
}
