package dev.credence.posterior;

import java.util.function.Supplier;
import org.apache.commons.numbers.fraction.GeneralizedContinuedFraction;
import org.apache.commons.numbers.gamma.LogBeta;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/**
 * A Beta prior on a fixed grid: each point gets the mass of the rates nearest to it. The masses are
 * logs, because enough evidence can revive a point whose prior is too small for a double.
 */
final class BetaMass {
  private BetaMass() {}

  static double[] logsAround(double[] points, Prior.Beta prior) {
    double a = prior.a();
    double b = prior.b();
    double[] logs = new double[points.length];
    double from = 0;
    for (int i = 0; i < points.length; i++) {
      double to = i + 1 < points.length ? (points[i] + points[i + 1]) / 2 : 1;
      // Differences of the smaller tail keep their digits.
      logs[i] =
          RegularizedBeta.value(from, a, b) < 0.5
              ? logDifference(logBelow(to, a, b), logBelow(from, a, b))
              : logDifference(logAbove(from, a, b), logAbove(to, a, b));
      from = to;
    }
    return logs;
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
