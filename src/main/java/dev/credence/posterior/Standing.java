package dev.credence.posterior;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * How one arm compares with the others.
 *
 * @param pBest the probability that its rate is the best; a tie is shared equally
 * @param expectedLoss how much worse than the best rate its rate is expected to be
 */
public record Standing(double pBest, double expectedLoss) {
  /** Values this close differ only by rounding, as 3 × 0.1 and 0.3 do. */
  static final double TIE = 1e-15;

  /** Compares independent posteriors of one grid. The answer is computed, not simulated. */
  public static List<Standing> among(List<Posterior> arms, Goal goal) {
    return among(arms, Collections.nCopies(arms.size(), 1.0), goal);
  }

  /** Compares each arm's payoff times its rate, and gives the losses in the payoffs' unit. */
  public static List<Standing> among(List<Posterior> arms, List<Double> payoffs, Goal goal) {
    return Contest.among(arms, payoffs, goal).standings();
  }

  static double checkPayoff(double payoff) {
    if (!(payoff > 0 && Double.isFinite(payoff))) {
      throw new IllegalArgumentException("a payoff must be above 0, but is " + payoff);
    }
    return payoff;
  }

  /**
   * Passes through the arms' values from the worst to the best. A value is negated where lower is
   * better.
   */
  static void overPoints(List<Posterior> arms, double[] payoffs, Goal goal, Contest contest) {
    double[] support = arms.get(0).support;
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
        if (values[arm] - value <= TIE * Math.abs(value)) {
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
