package dev.credence.posterior;

import java.util.List;

/**
 * How one arm compares with the others.
 *
 * @param pBest the probability that its rate is the best; a tie is shared equally
 * @param expectedLoss how much worse than the best rate its rate is expected to be
 */
public record Standing(double pBest, double expectedLoss) {
  /** Compares independent posteriors of one grid. The answer is computed, not simulated. */
  public static List<Standing> among(List<Posterior> arms, Goal goal) {
    if (arms.size() == 1) {
      return List.of(new Standing(1, 0));
    }
    Contest contest = new Contest(arms, goal);
    if (arms.get(0) instanceof PointPosterior) {
      overPoints(arms, goal, contest);
    } else {
      new CellSweep(arms, goal, contest).run();
    }
    return contest.standings();
  }

  private static void overPoints(List<Posterior> arms, Goal goal, Contest contest) {
    double[] support = arms.get(0).support;
    double[] reached = new double[arms.size()];
    int step = goal == Goal.MAX ? 1 : -1;
    int worst = goal == Goal.MAX ? 0 : support.length - 1;
    double shortfall = 0;
    for (int point = worst; point >= 0 && point < support.length; point += step) {
      if (point != worst) {
        contest.addLoss(shortfall * Math.abs(support[point] - support[point - step]));
      }
      for (int arm = 0; arm < reached.length; arm++) {
        reached[arm] += arms.get(arm).probs[point];
      }
      shortfall = contest.advance(reached);
    }
  }
}
