package dev.credence.posterior;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Adds up P(best) and expected loss over cells that all arms share, from the worst rate to the
 * best.
 *
 * <p>In one cell, arm a gains mass(a) · ∫₀¹ Π over b ≠ a of (below(b) + t · mass(b)) dt. Here t is
 * a's place within the cell, or on a fixed point a random tie-break, so ties are shared exactly.
 */
final class Contest {
  private static final double NEGLIGIBLE = 1e-18;

  private final double[] means;
  private final int leader;
  private final double[] below;
  private final double[] mass;
  private final double[] pBest;
  private double leaderLoss;

  Contest(List<Posterior> arms, double[] payoffs, Goal goal) {
    means =
        IntStream.range(0, payoffs.length)
            .mapToDouble(arm -> payoffs[arm] * arms.get(arm).mean())
            .toArray();
    Comparator<Integer> byMean = Comparator.comparingDouble(arm -> means[arm]);
    leader =
        IntStream.range(0, means.length)
            .boxed()
            .max(goal == Goal.MAX ? byMean : byMean.reversed())
            .orElseThrow();
    below = new double[arms.size()];
    mass = new double[arms.size()];
    pBest = new double[arms.size()];
  }

  /** Returns the arm with the best mean. Every other arm's loss is its loss plus their distance. */
  int leader() {
    return leader;
  }

  /**
   * Takes the next cell, as each arm's probability of being no better than the cell's far side.
   * Returns the probability that the leader is no better than that while some other arm is.
   */
  double advance(double[] reached) {
    double allReached = 1;
    double steepness = 0;
    for (int arm = 0; arm < reached.length; arm++) {
      mass[arm] = Math.max(0, reached[arm] - below[arm]);
      // Stopping at zero keeps the product out of the subnormal range, where it would be slow.
      allReached = allReached < NEGLIGIBLE ? 0 : allReached * reached[arm];
      steepness += mass[arm] / reached[arm];
    }
    if (allReached >= NEGLIGIBLE && steepness > 0) {
      // K/2 nodes are exact. Fewer reach 1e-12, as the integrand is no steeper than
      // e^(steepness·t).
      int nodes = Math.min((reached.length + 1) / 2, 6 + (int) Math.sqrt(7 * steepness));
      GaussLegendre.rule(nodes).forEach(this::addNode);
    }
    System.arraycopy(reached, 0, below, 0, reached.length);
    return Math.max(0, reached[leader] - allReached);
  }

  private void addNode(GaussLegendre.Node node) {
    double product = node.weight();
    for (int arm = 0; arm < below.length && product > 0; arm++) {
      product = product < 1e-100 ? 0 : product * (below[arm] + node.t() * mass[arm]);
    }
    for (int arm = 0; arm < below.length; arm++) {
      pBest[arm] += product * mass[arm] / (below[arm] + node.t() * mass[arm]);
    }
  }

  void addLoss(double loss) {
    leaderLoss += loss;
  }

  List<Standing> standings() {
    Posterior.normalize(pBest);
    List<Standing> standings = new ArrayList<>(pBest.length);
    for (int arm = 0; arm < pBest.length; arm++) {
      double behind = Math.abs(means[leader] - means[arm]);
      standings.add(new Standing(pBest[arm], leaderLoss + behind));
    }
    return standings;
  }
}
