package dev.credence.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The oracle is Commons Statistics' Beta distribution, or a dense sum where there is inspection.
 */
class AutoGridTest {
  static Posterior beta(double a, double b) {
    double priorA = Math.min(a, 1);
    double priorB = Math.min(b, 1);
    return Grid.auto(new Prior.Beta(priorA, priorB), Inspection.PERFECT)
        .posterior(a - priorA, b - priorB);
  }

  @Property(seed = "1", tries = 600)
  void meetsTheAccuracyTableForAnyBeta(
      @ForAll @DoubleRange(min = -6, max = 9) double logA,
      @ForAll @DoubleRange(min = -6, max = 9) double logB) {
    BetaDistribution truth = BetaDistribution.of(Math.pow(10, logA), Math.pow(10, logB));
    Posterior posterior = beta(truth.getAlpha(), truth.getBeta());
    double sd = Math.sqrt(truth.getVariance());

    assertThat(posterior.mean()).isCloseTo(truth.getMean(), within(0.005 * sd));
    assertThat(posterior.sd()).isCloseTo(sd, within(0.02 * sd));
    for (double p : new double[] {0.005, 0.025, 0.5, 0.975, 0.995}) {
      double quantile = posterior.quantile(p);
      assertThat(p)
          .isBetween(
              truth.cumulativeProbability(quantile - 0.02 * sd),
              truth.cumulativeProbability(quantile + 0.02 * sd));
    }
    for (double x :
        new double[] {1e-9, 1e-6, 0.01, 0.5, truth.getMean(), truth.getMean() + sd / 3}) {
      assertThat(posterior.above(x)).isCloseTo(truth.survivalProbability(x), within(0.002));
    }
    assertThat(posterior.support()).isSorted().doesNotHaveDuplicates().hasSizeLessThan(128);
    assertThat(posterior.probs().stream().mapToDouble(p -> p).sum()).isCloseTo(1, within(1e-12));
  }

  @ParameterizedTest
  @CsvSource({"1e9, 1e12", "5e11, 1e12", "4e15, 9e15", "1e6, 9e15", "999999000000, 1e12"})
  void isRightAfterTrillionsOfTrials(double successes, double trials) {
    BetaDistribution truth = BetaDistribution.of(successes + 1, trials - successes + 1);
    Posterior posterior = beta(truth.getAlpha(), truth.getBeta());
    double sd = Math.sqrt(truth.getVariance());
    assertThat(posterior.mean()).isCloseTo(truth.getMean(), within(0.005 * sd));
    assertThat(posterior.quantile(0.975))
        .isCloseTo(truth.getMean() + 1.959964 * sd, within(0.02 * sd));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 150, 10000, 0.9, 0.99",
    "1, 1, 50, 10000, 0.9, 0.99",
    "1, 1, 9990, 10000, 0.9, 0.99",
    "0.1, 99.9, 130, 10000, 0.9, 0.99",
    "0.01, 1, 150, 10000, 0.9, 0.99",
    "0.5, 0.5, 3, 5, 0.6, 0.6",
    "2, 198, 0, 100000, 0.95, 1",
    "2, 198, 10400, 1000000, 1, 0.99"
  })
  void inspectionAgreesWithADenseSum(
      double a, double b, int s, int n, double sensitivity, double specificity) {
    // Even steps in asinh(log-odds) resolve both the peak and a very long tail.
    int steps = 400_000;
    double[] rates = new double[steps];
    double[] weights = new double[steps];
    for (int i = 0; i < steps; i++) {
      double u = 18.0 * i / steps - 9;
      double x = Math.sinh(u);
      double logP = Math.min(x, 0) - Math.log1p(Math.exp(-Math.abs(x)));
      rates[i] = Math.exp(logP);
      double q = sensitivity * rates[i] + (1 - specificity) * (1 - rates[i]);
      weights[i] =
          a * logP
              + b * (logP - x)
              + (s == 0 ? 0 : s * Math.log(q))
              + (n - s) * Math.log1p(-q)
              + Math.log(Math.cosh(u));
    }
    double highest = Arrays.stream(weights).max().orElseThrow();
    Posterior truth =
        new PointPosterior(
            rates,
            Posterior.normalize(Arrays.stream(weights).map(w -> Math.exp(w - highest)).toArray()));
    Inspection inspection =
        new Inspection(BigDecimal.valueOf(sensitivity), BigDecimal.valueOf(specificity));
    Posterior posterior = Grid.auto(new Prior.Beta(a, b), inspection).posterior(s, n - s);

    assertThat(posterior.mean()).isCloseTo(truth.mean(), within(0.005 * truth.sd()));
    for (double p : new double[] {0.025, 0.5, 0.975}) {
      assertThat(posterior.quantile(p)).isCloseTo(truth.quantile(p), within(0.02 * truth.sd()));
    }
    assertThat(posterior.above(1e-9)).isCloseTo(truth.above(1e-9), within(0.002));
  }

  @Property(seed = "1", tries = 500)
  void anyCountsUnderAnyInspectionGiveADistribution(
      @ForAll @DoubleRange(min = -6, max = 12) double logA,
      @ForAll @DoubleRange(min = -6, max = 12) double logB,
      @ForAll @DoubleRange(min = -3, max = 15.6) double logSuccesses,
      @ForAll @DoubleRange(min = -3, max = 15.6) double logFailures,
      @ForAll @IntRange(min = 51, max = 100) int sensitivity,
      @ForAll @IntRange(min = 51, max = 100) int specificity) {
    Inspection inspection =
        new Inspection(BigDecimal.valueOf(sensitivity, 2), BigDecimal.valueOf(specificity, 2));
    Posterior posterior =
        Grid.auto(new Prior.Beta(Math.pow(10, logA), Math.pow(10, logB)), inspection)
            .posterior(Math.pow(10, logSuccesses), Math.pow(10, logFailures));
    assertThat(posterior.support()).isSorted().hasSizeLessThan(200);
    assertThat(posterior.probs().stream().mapToDouble(p -> p).sum()).isCloseTo(1, within(1e-12));
    assertThat(posterior.quantile(0.5)).isBetween(0.0, 1.0);
  }

  @Test
  void fewerFlagsThanTheFalseAlarmsAloneWouldGiveIsAPoorFit() {
    Grid grid =
        Grid.auto(
            new Prior.Uniform(), new Inspection(new BigDecimal("0.9"), new BigDecimal("0.99")));
    assertThat(grid.fitsPoorly(10, 9990)).isTrue();
    assertThat(grid.fitsPoorly(90, 9910)).isFalse();
    assertThat(Grid.auto(new Prior.Uniform(), Inspection.PERFECT).fitsPoorly(0, 1e12)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(doubles = {-5, Double.NaN, Double.POSITIVE_INFINITY})
  void whatIsNoCountIsRefused(double count) {
    assertThatThrownBy(
            () -> Grid.auto(new Prior.Uniform(), Inspection.PERFECT).posterior(count, 10))
        .hasMessageContaining("must be finite and not negative");
  }
}
