package dev.credence.posterior;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;
import org.apache.commons.numbers.gamma.LogBeta;

/**
 * Lays cells where a continuous posterior has its mass, by walking outwards from the peak in steps
 * that follow the density's curvature.
 *
 * <p>The walk is in log-odds, where both tails of the log density are straight lines. That gives
 * one method for 3 per million, for 10^12 trials, and for J-shaped priors with mass at 1e-20.
 */
final class AutoGrid extends Grid {

  /**
   * A part of a mixed prior is left out of a posterior in which it has less probability than this.
   */
  private static final double UNSEEN = 1e-6;

  private final Prior.Mixed prior;

  /** For each part of a mixed prior, the log of its weight over its area. */
  private final double[] logScales;

  AutoGrid(Prior prior, Inspection inspection) {
    super(inspection);
    this.prior = mixed(prior);
    logScales = logScales(this.prior);
  }

  private AutoGrid(AutoGrid other, Prior prior) {
    super(other);
    this.prior = mixed(prior);
    logScales = logScales(this.prior);
  }

  private static Prior.Mixed mixed(Prior prior) {
    return switch (prior) {
      case Prior.Mixed mixed -> mixed;
      case Prior.Beta beta -> Prior.Mixed.of(beta);
      case Prior.Weighted _ ->
          throw new IllegalArgumentException(
              "prior weights need a fixed grid, with one point for each");
      default -> Prior.Mixed.of(new Prior.Beta(1, 1));
    };
  }

  private static double[] logScales(Prior.Mixed prior) {
    double[] logs = new double[prior.parts().size()];
    Arrays.setAll(
        logs,
        i ->
            Math.log(prior.weights().get(i))
                - LogBeta.value(prior.parts().get(i).a(), prior.parts().get(i).b()));
    return logs;
  }

  private Density density(int part, Likelihood likelihood) {
    return Density.of(prior.parts().get(part), likelihood, falseAlarmRate, missRate);
  }

  @Override
  public Posterior posterior(Likelihood likelihood) {
    return logScales.length == 1
        ? posterior(density(0, likelihood))
        : mixture(List.of(new Part(this, likelihood, 1)));
  }

  private static Posterior posterior(Density given) {
    boolean mirrored = given.peak() > 0;
    Density density = mirrored ? given.mirrored() : given;
    return CellPosterior.of(cells(density), density.peak(), mirrored);
  }

  @Override
  public Grid withPrior(Prior other) {
    return new AutoGrid(this, other);
  }

  @Override
  Grid afterJump() {
    return withPrior(widened(prior.heaviest()));
  }

  @Override
  double logEvidence(double successes, double failures) {
    double sum = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < logScales.length; i++) {
      Prior.Beta part = prior.parts().get(i);
      sum =
          LogOdds.logSum(
              sum,
              logScales[i]
                  + new Density(
                          part.a(),
                          part.b(),
                          successes,
                          failures,
                          falseAlarmRate,
                          missRate,
                          Density.NO_LINES)
                      .logArea());
    }
    return sum;
  }

  @Override
  public Posterior mixture(List<Part> parts) {
    List<Density> densities = new ArrayList<>();
    DoubleStream.Builder probabilities = DoubleStream.builder();
    parts.forEach(part -> ((AutoGrid) part.grid()).split(part, densities, probabilities));
    if (densities.size() == 1) {
      return posterior(densities.getFirst());
    }
    double[] weights = probabilities.build().toArray();
    Mixture mixture = new Mixture(densities, weights);
    boolean mirrored = mixture.peak() > 0;
    if (mirrored) {
      mixture = new Mixture(densities.stream().map(Density::mirrored).toList(), weights);
    }
    return CellPosterior.of(cells(mixture), mixture.peak(), mirrored);
  }

  /**
   * Divides a supposition's probability among the parts of this prior, by how well each explains
   * its trials.
   */
  private void split(Part whole, List<Density> densities, DoubleConsumer probabilities) {
    if (logScales.length == 1) {
      densities.add(density(0, whole.likelihood()));
      probabilities.accept(whole.probability());
      return;
    }
    Density[] parts = new Density[logScales.length];
    double[] logs = new double[parts.length];
    double total = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < parts.length; i++) {
      parts[i] = density(i, whole.likelihood());
      logs[i] = logScales[i] + parts[i].logArea();
      total = LogOdds.logSum(total, logs[i]);
    }
    for (int i = 0; i < parts.length; i++) {
      double share = Math.exp(logs[i] - total);
      if (share * whole.probability() > UNSEEN || share * parts.length > 0.5) {
        densities.add(parts[i]);
        probabilities.accept(share * whole.probability());
      }
    }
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
        width *= Math.clamp(slack, 0.8, 2);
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
