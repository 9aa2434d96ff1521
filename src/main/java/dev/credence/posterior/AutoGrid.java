package dev.credence.posterior;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Lays cells where a continuous posterior has its mass, by walking outwards from the peak in steps
 * that follow the density's curvature.
 *
 * <p>The walk is in log-odds, where both tails of the log density are straight lines. That gives
 * one method for 3 per million, for 10^12 trials, and for J-shaped priors with mass at 1e-20.
 */
final class AutoGrid extends Grid {

  private final Prior.Beta prior;

  AutoGrid(Prior.Beta prior, Inspection inspection) {
    super(inspection);
    this.prior = prior;
  }

  private AutoGrid(AutoGrid other, Prior.Beta prior) {
    super(other);
    this.prior = prior;
  }

  private Density density(double successes, double failures) {
    return new Density(prior.a(), prior.b(), successes, failures, falseAlarmRate, missRate);
  }

  @Override
  Posterior after(double successes, double failures) {
    Density density = density(successes, failures);
    boolean mirrored = density.peak() > 0;
    if (mirrored) {
      density = density.mirrored();
    }
    return CellPosterior.of(cells(density), density.peak(), mirrored);
  }

  @Override
  Grid afterJump() {
    return new AutoGrid(this, widened(prior));
  }

  @Override
  double logEvidence(double successes, double failures) {
    return density(successes, failures).logArea();
  }

  @Override
  Posterior mixture(List<JumpFilter.Run> runs) {
    List<Density> parts =
        runs.stream()
            .map(run -> ((AutoGrid) run.grid()).density(run.successes(), run.failures()))
            .toList();
    double[] weights = runs.stream().mapToDouble(JumpFilter.Run::probability).toArray();
    Mixture mixture = new Mixture(parts, weights);
    boolean mirrored = mixture.peak() > 0;
    if (mirrored) {
      mixture = new Mixture(parts.stream().map(Density::mirrored).toList(), weights);
    }
    return CellPosterior.of(cells(mixture), mixture.peak(), mirrored);
  }

  private static List<Cell> cells(Curve density) {
    List<Cell> cells = walk(density, -1);
    Collections.reverse(cells);
    cells.addAll(walk(density, 1));
    return cells;
  }

  /** Fitted closely, so that widths change smoothly across the peak and a chart shows no kink. */
  private static double firstWidth(Curve density, Curve.Point peak, int direction) {
    double width = 1;
    for (int tries = 0; tries < 16; tries++) {
      double slack = Cell.of(density, peak, direction * width).slack();
      double better = Math.min(1, width * (slack > 0.125 ? slack : 0.125));
      if (Math.abs(better / width - 1) < 0.02) {
        break;
      }
      width = better;
    }
    return direction * width;
  }

  private static List<Cell> walk(Curve density, int direction) {
    double floor = density.floor();
    List<Cell> cells = new ArrayList<>(64);
    Curve.Point reached = density.at(0);
    double width = firstWidth(density, reached, direction);
    while (reached.logHeight() > floor
        || Double.isFinite(density.roomAt(reached.offset(), direction))) {
      width = direction * Math.min(Math.abs(width), density.roomAt(reached.offset(), direction));
      Cell cell = Cell.of(density, reached, width);
      double slack = Math.max(cell.slack(), cell.slackUnder(density.roughArea()));
      // Below 1e-11, a hundredth of the finest cell that 2^53 trials need, only rounding is left.
      if (slack > 0.8 || Math.abs(width) < 1e-11) {
        cells.add(cell);
        reached = direction > 0 ? cell.to() : cell.from();
        width *= Math.max(0.8, Math.min(2, slack));
      } else {
        width *= slack > 0.125 ? slack : 0.125;
      }
    }
    return cells;
  }

  @Override
  public boolean isExact() {
    return false;
  }

  @Override
  public List<BigInteger> exactWeights(int successes, int failures) {
    throw new IllegalStateException("the auto grid has no exact weights");
  }

  @Override
  double[] nearestAllowed(double observed) {
    return new double[] {Math.max(falseAlarmRate, Math.min(1 - missRate, observed))};
  }
}
