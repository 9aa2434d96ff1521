package dev.credence.posterior;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Adds up P(best) and expected loss over cells that all arms share, from the worst rate to the
 * best.
 *
 * <p>In one cell, arm a gains mass(a) · ∫₀¹ Π over b ≠ a of (below(b) + t · mass(b)) dt. Here t is
 * a's place within the cell, or on a fixed point a random tie-break, so ties are shared exactly.
 */
public final class Contest {
  /**
   * A contest with more cells than this does not keep them all, as they would take too much room.
   */
  private static final int MOST_CELLS_KEPT = 400;

  /** One point of the integral in one cell. Its product is over all the arms, times its weight. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Node(double[] below, double[] mass, double t, double product) {
    double reached(int arm) {
      return below[arm] + t * mass[arm];
    }

    void addTo(double[] pBest, double weight) {
      for (int arm = 0; arm < pBest.length; arm++) {
        pBest[arm] += weight * mass[arm] / reached(arm);
      }
    }
  }

  private static final double NEGLIGIBLE = 1e-18;

  private final double[] means;
  private final int leader;
  private final List<Node> kept = new ArrayList<>();
  private int cells;
  private double[] below;
  private final double[] pBest;
  private double leaderLoss;

  private Contest(List<Posterior> arms, double[] payoffs, Goal goal) {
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
    pBest = new double[arms.size()];
  }

  /**
   * Compares each arm's payoff times its rate. The posteriors must be independent, and of one grid.
   */
  public static Contest among(List<Posterior> arms, List<Double> payoffs, Goal goal) {
    double[] worth = payoffs.stream().mapToDouble(Standing::checkPayoff).toArray();
    if (worth.length != arms.size()) {
      throw new IllegalArgumentException(
          "there are %d payoffs for %d arms".formatted(worth.length, arms.size()));
    }
    if (arms.isEmpty() || !arms.stream().allMatch(arm -> isComparable(arm, arms.getFirst()))) {
      throw new IllegalArgumentException(
          "there must be at least one arm, and all must be on the auto grid or on the same fixed one");
    }
    Contest contest = new Contest(arms, worth, goal);
    if (arms.size() == 1) {
      contest.pBest[0] = 1;
    } else if (arms.getFirst() instanceof PointPosterior) {
      PointSweep.run(arms, worth, goal, contest);
    } else {
      new CellSweep(arms, worth, goal, contest).run();
    }
    Posterior.normalize(contest.pBest);
    return contest;
  }

  /** Returns the arm with the best mean. Every other arm's loss is its loss plus their distance. */
  int leader() {
    return leader;
  }

  /**
   * Takes the next cell, as each arm's probability of being no better than the cell's far side. It
   * keeps the array. Returns the probability that the leader is no better than that while some
   * other arm is.
   */
  double advance(double[] reached) {
    double[] mass = new double[reached.length];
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
      cells++;
      GaussLegendre.rule(nodes).forEach(node -> addNode(node, mass));
    }
    below = reached;
    return Math.max(0, reached[leader] - allReached);
  }

  private void addNode(GaussLegendre.Node node, double[] mass) {
    double product = node.weight();
    for (int arm = 0; arm < below.length && product > 0; arm++) {
      product = product < 1e-100 ? 0 : product * (below[arm] + node.t() * mass[arm]);
    }
    Node point = new Node(below, mass, node.t(), product);
    point.addTo(pBest, product);
    if (cells <= MOST_CELLS_KEPT) {
      kept.add(point);
    }
  }

  /**
   * Returns each arm's P(best) once some have left, which is 0 for those. It reuses this contest's
   * cells, and so is much quicker than a new contest. It is empty if the cells do not cover the
   * rest, as when an arm that left was far ahead.
   */
  public Optional<double[]> pBestWithout(BitSet gone) {
    if (gone.isEmpty()) {
      return Optional.of(pBest.clone());
    }
    int[] places = gone.stream().toArray();
    double[] rest = new double[pBest.length];
    for (Node node : kept) {
      double weight = node.product;
      for (int arm : places) {
        weight /= node.reached(arm);
      }
      if (weight > NEGLIGIBLE) {
        node.addTo(rest, weight);
      }
    }
    gone.stream().forEach(arm -> rest[arm] = 0);
    return Math.abs(Arrays.stream(rest).sum() - 1) < 1e-10 ? Optional.of(rest) : Optional.empty();
  }

  void addLoss(double loss) {
    leaderLoss += loss;
  }

  /** Returns how each arm compares with the others. */
  public List<Standing> standings() {
    List<Standing> standings = new ArrayList<>(pBest.length);
    for (int arm = 0; arm < pBest.length; arm++) {
      double behind = Math.abs(means[leader] - means[arm]);
      standings.add(new Standing(pBest[arm], leaderLoss + behind));
    }
    return standings;
  }

  private static boolean isComparable(Posterior one, Posterior other) {
    return one instanceof PointPosterior
        ? other instanceof PointPosterior && Arrays.equals(one.support, other.support)
        : !(other instanceof PointPosterior);
  }
}
