package dev.credence.posterior;

import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.commons.numbers.fraction.GeneralizedContinuedFraction;
import org.apache.commons.numbers.gamma.LogBeta;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/**
 * A Beta prior on a fixed grid: each point gets the mass of the rates nearest to it. The masses are
 * logs, because enough evidence can revive a point whose prior is too small for a double.
 */
final class BetaMass {
  /**
   * Across this share of its sd, a density is within about 0.3% of its value at the middle, on
   * average.
   */
  private static final double SMOOTH = 0.25;

  private BetaMass() {}

  static double[] logsAround(double[] points, Prior.Beta prior) {
    double[] logs = new double[points.length];
    Arrays.setAll(
        logs, i -> logBetween(edge(points, i), edge(points, i + 1), prior.a(), prior.b()));
    return logs;
  }

  /**
   * A mixed prior is made for each arm, so a cell in which a part is smooth takes that part's
   * density at its middle.
   */
  static double[] logsAround(double[] points, Prior.Mixed prior) {
    double[] logs = new double[points.length];
    Arrays.fill(logs, Double.NEGATIVE_INFINITY);
    double total = prior.weights().stream().mapToDouble(Double::doubleValue).sum();
    for (int part = 0; part < prior.parts().size(); part++) {
      double a = prior.parts().get(part).a();
      double b = prior.parts().get(part).b();
      double logWeight = Math.log(prior.weights().get(part) / total);
      double logArea = LogBeta.value(a, b);
      double sd = Math.sqrt(a * b / (a + b + 1)) / (a + b);
      for (int i = 0; i < points.length; i++) {
        double from = edge(points, i);
        double to = edge(points, i + 1);
        double middle = (from + to) / 2;
        boolean smooth = to - from < SMOOTH * Math.min(sd, Math.min(from, 1 - to));
        double logMass =
            smooth
                ? (a - 1) * Math.log(middle)
                    + (b - 1) * LogOdds.log1p(-middle)
                    - logArea
                    + Math.log(to - from)
                : logBetween(from, to, a, b);
        logs[i] = LogOdds.logSum(logs[i], logWeight + logMass);
      }
    }
    return logs;
  }

  /** Returns where the rates that are nearest to a point begin. */
  private static double edge(double[] points, int i) {
    return i == 0 ? 0 : i == points.length ? 1 : (points[i - 1] + points[i]) / 2;
  }

  private static double logBetween(double from, double to, double a, double b) {
    // Differences of the smaller tail keep their digits.
    return RegularizedBeta.value(from, a, b) < 0.5
        ? logDifference(logBelow(to, a, b), logBelow(from, a, b))
        : logDifference(logAbove(from, a, b), logAbove(to, a, b));
  }

  private static double logDifference(double larger, double smaller) {
    return larger > smaller
        ? larger + Math.log(-Math.expm1(smaller - larger))
        : Double.NEGATIVE_INFINITY;
  }

  private static double logBelow(double x, double a, double b) {
    double tail = RegularizedBeta.value(x, a, b);
    return tail > 1e-280 ? Math.log(tail) : logFarTail(x, Math.log1p(-x), a, b);
  }

  private static double logAbove(double x, double a, double b) {
    double tail = RegularizedBeta.complement(x, a, b);
    return tail > 1e-280 ? Math.log(tail) : logFarTail(1 - x, Math.log(x), b, a);
  }

  /** The continued fraction for the incomplete Beta function, with its front factor in logs. */
  private static double logFarTail(double x, double logComplement, double a, double b) {
    Supplier<GeneralizedContinuedFraction.Coefficient> terms =
        new Supplier<>() {
          private int term;

          @Override
          public GeneralizedContinuedFraction.Coefficient get() {
            term++;
            int m = term / 2;
            double above = term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
            return GeneralizedContinuedFraction.Coefficient.of(
                above * x / ((a + term - 1) * (a + term)), 1);
          }
        };
    double fraction = GeneralizedContinuedFraction.value(1, terms, 1e-14);
    return a * Math.log(x) + b * logComplement - LogBeta.value(a, b) - Math.log(a * fraction);
  }
}
