package dev.credence.posterior;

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
}
