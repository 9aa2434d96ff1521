package dev.credence.posterior;

import java.util.Arrays;
import java.util.List;

/**
 * A posterior on the auto grid. Each point is the mean rate of a cell, and within a cell the
 * density is exponential in log-odds.
 */
final class CellPosterior extends Posterior {
  /** The cells' boundaries in log-odds. */
  private final double[] edges;

  /** The probability below each edge. */
  private final double[] cumulative;

  /** The change of the log density across each cell. */
  private final double[] rises;

  private final double sd;

  private CellPosterior(
      double[] support,
      double[] probs,
      double[] edges,
      double[] cumulative,
      double[] rises,
      double sd) {
    super(support, probs);
    this.edges = edges;
    this.cumulative = cumulative;
    this.rises = rises;
    this.sd = sd;
  }

  /** Takes cells whose offsets count from {@code peak}; if mirrored, they describe 1 − rate. */
  static CellPosterior of(List<Cell> cells, double peak, boolean mirrored) {
    int count = cells.size();
    double[] masses = new double[count];
    Arrays.setAll(masses, i -> cells.get(i).mass());
    normalize(masses);
    double[] support = new double[count];
    double[] probs = new double[count];
    double[] edges = new double[count + 1];
    double[] cumulative = new double[count + 1];
    double[] rises = new double[count];
    int points = 0;
    for (int i = 0; i < count; i++) {
      int source = mirrored ? count - 1 - i : i;
      Cell cell = cells.get(source);
      edges[i] = mirrored ? -peak - cell.to().offset() : peak + cell.from().offset();
      edges[i + 1] = mirrored ? -peak - cell.from().offset() : peak + cell.to().offset();
      rises[i] = mirrored ? -cell.rise() : cell.rise();
      cumulative[i + 1] = Math.min(1, cumulative[i] + masses[source]);
      double rate = Math.clamp(mirrored ? 1 - cell.meanRate() : cell.meanRate(), 0, 1);
      // Cells so near 0 or 1 that a double cannot tell them apart share a point.
      if (points == 0 || rate > support[points - 1]) {
        support[points++] = rate;
      }
      probs[points - 1] = Math.min(1, probs[points - 1] + masses[source]);
    }
    cumulative[count] = 1;
    return new CellPosterior(
        Arrays.copyOf(support, points),
        Arrays.copyOf(probs, points),
        edges,
        cumulative,
        rises,
        sd(cells, masses));
  }

  private static double sd(List<Cell> cells, double[] masses) {
    double mean = 0;
    for (int i = 0; i < masses.length; i++) {
      mean += masses[i] * cells.get(i).meanRate();
    }
    double variance = 0;
    for (int i = 0; i < masses.length; i++) {
      variance += masses[i] * cells.get(i).meanSquareFrom(mean);
    }
    return Math.sqrt(variance);
  }

  @Override
  public double sd() {
    return sd;
  }

  @Override
  public double quantile(double probability) {
    checkProbability("probability", probability);
    int cell = cellOf(cumulative, probability);
    double mass = cumulative[cell + 1] - cumulative[cell];
    double share = mass > 0 ? (probability - cumulative[cell]) / mass : 0;
    double rise = rises[cell];
    double along = rise == 0 ? share : LogOdds.log1p(share * LogOdds.expm1(rise)) / rise;
    return LogOdds.toRate(edges[cell] + along * (edges[cell + 1] - edges[cell]));
  }

  @Override
  public double atMost(double limit) {
    return belowLogOdds(LogOdds.of(Math.clamp(limit, 0, 1)));
  }

  @Override
  public double below(double limit) {
    return atMost(limit);
  }

  double belowLogOdds(double x) {
    if (x <= lowestEdge() || x >= highestEdge()) {
      return x <= lowestEdge() ? 0 : 1;
    }
    int cell = cellOf(edges, x);
    double along = (x - edges[cell]) / (edges[cell + 1] - edges[cell]);
    double rise = rises[cell];
    double share = rise == 0 ? along : LogOdds.expm1(along * rise) / LogOdds.expm1(rise);
    return Math.min(1, cumulative[cell] + share * (cumulative[cell + 1] - cumulative[cell]));
  }

  /** Returns the width of the cell around x, or of the outermost cell on that side. */
  double widthAt(double x) {
    int cell = cellOf(edges, x);
    return edges[cell + 1] - edges[cell];
  }

  double lowestEdge() {
    return edges[0];
  }

  double highestEdge() {
    return edges[edges.length - 1];
  }

  private static int cellOf(double[] boundaries, double value) {
    int found = Arrays.binarySearch(boundaries, value);
    return Math.clamp(found >= 0 ? found : -found - 2, 0, boundaries.length - 2);
  }
}
