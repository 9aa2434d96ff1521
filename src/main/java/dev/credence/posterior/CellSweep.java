package dev.credence.posterior;

import java.util.List;

/**
 * Feeds a {@link Contest} from auto grids, whose cells differ from arm to arm. Each step is as fine
 * as the finest arm that can still win there. A position is log-odds, negated if lower is better.
 */
final class CellSweep {
  private final List<CellPosterior> arms;
  private final int sign;
  private final Contest contest;

  CellSweep(List<Posterior> arms, Goal goal, Contest contest) {
    this.arms = arms.stream().map(CellPosterior.class::cast).toList();
    this.sign = goal == Goal.MAX ? 1 : -1;
    this.contest = contest;
  }

  void run() {
    CellPosterior leader = arms.get(contest.leader());
    // Short of this position some arm is surely better, so only the leader's loss accrues.
    double allInPlay = arms.stream().mapToDouble(this::start).max().orElseThrow();
    double end = arms.stream().mapToDouble(this::end).max().orElseThrow();
    double[] reached = new double[arms.size()];
    double position = start(leader);
    double shortfall = 0;
    while (position < end) {
      double next =
          position < allInPlay
              ? Math.min(allInPlay, position + step(List.of(leader), position))
              : position + step(arms, position);
      for (int arm = 0; arm < reached.length; arm++) {
        double below = arms.get(arm).belowLogOdds(sign * next);
        reached[arm] = sign > 0 ? below : 1 - below;
      }
      double nextShortfall = contest.advance(reached);
      double span = Math.abs(LogOdds.toRate(sign * next) - LogOdds.toRate(sign * position));
      contest.addLoss(span * (shortfall + nextShortfall) / 2);
      shortfall = nextShortfall;
      position = next;
    }
  }

  private double step(List<CellPosterior> among, double position) {
    double step = Double.POSITIVE_INFINITY;
    for (CellPosterior arm : among) {
      if (position < end(arm)) {
        step = Math.min(step, arm.widthAt(sign * position));
      }
    }
    // Wide cells narrow quickly towards a peak, so look at where the step would land, too.
    for (CellPosterior arm : among) {
      if (position < end(arm)) {
        step = Math.min(step, Math.max(step / 4, arm.widthAt(sign * (position + step))));
      }
    }
    // The contest takes densities as flat within a step; half a cell keeps that error under 0.001.
    return step / 2;
  }

  private double start(CellPosterior arm) {
    return sign > 0 ? arm.lowestEdge() : -arm.highestEdge();
  }

  private double end(CellPosterior arm) {
    return sign > 0 ? arm.highestEdge() : -arm.lowestEdge();
  }
}
