package dev.credence.posterior;

import java.util.Arrays;
import java.util.List;

/**
 * Runs a {@link Contest} among posteriors on a fixed grid, as {@link CellSweep} does on the auto
 * grid.
 */
final class PointSweep {
  private PointSweep() {}

  /**
   * Passes through the arms' values from the worst to the best. A value is negated where lower is
   * better.
   */
  static void run(List<Posterior> arms, double[] payoffs, Goal goal, Contest contest) {
    double[] support = arms.getFirst().support;
    int step = goal == Goal.MAX ? 1 : -1;
    int[] points = new int[arms.size()];
    Arrays.fill(points, goal == Goal.MAX ? 0 : support.length - 1);
    double[] values =
        Arrays.stream(payoffs).map(payoff -> step * payoff * support[points[0]]).toArray();
    double[] reached = new double[arms.size()];
    double value = Arrays.stream(values).min().orElseThrow();
    while (value < Double.POSITIVE_INFINITY) {
      double next = Double.POSITIVE_INFINITY;
      for (int arm = 0; arm < reached.length; arm++) {
        if (values[arm] - value <= Standing.TIE * Math.abs(value)) {
          reached[arm] += arms.get(arm).probs[points[arm]];
          points[arm] += step;
          values[arm] =
              points[arm] < 0 || points[arm] == support.length
                  ? Double.POSITIVE_INFINITY
                  : step * payoffs[arm] * support[points[arm]];
        }
        next = Math.min(next, values[arm]);
      }
      double shortfall = contest.advance(reached.clone());
      contest.addLoss(next < Double.POSITIVE_INFINITY ? shortfall * (next - value) : 0);
      value = next;
    }
  }
}
