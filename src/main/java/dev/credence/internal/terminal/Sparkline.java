package dev.credence.internal.terminal;

import dev.credence.internal.output.Rates;
import dev.credence.message.Estimate;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Small pictures of posteriors, all on one axis so that rows can be compared by eye. */
record Sparkline(double from, double to, boolean logarithmic) {
  private static final String BARS = "·▁▂▃▄▅▆▇█";
  private static final int WIDTH = 28;

  /** Past this ratio between the rows' rates, a linear axis would show only the largest. */
  private static final double LOG_RATIO = 50;

  static Sparkline spanning(List<Estimate.Interval> intervals) {
    double low = intervals.stream().mapToDouble(Estimate.Interval::low).min().orElseThrow();
    DoubleSummaryStatistics highs =
        intervals.stream().mapToDouble(Estimate.Interval::high).summaryStatistics();
    if (highs.getMin() > 0 && highs.getMax() > LOG_RATIO * highs.getMin()) {
      return new Sparkline(
          Math.max(low / 2, highs.getMin() / 100), Math.min(1, 2 * highs.getMax()), true);
    }
    double margin = highs.getMax() > low ? (highs.getMax() - low) / 5 : 0.01;
    return new Sparkline(Math.max(0, low - margin), Math.min(1, highs.getMax() + margin), false);
  }

  String caption() {
    String ends =
        logarithmic
            ? end(from) + " to " + end(to) + " (log)"
            : Rates.format(new Estimate.Interval(1, from, to));
    return "posterior, " + ends;
  }

  private static String end(double rate) {
    return Rates.format(rate, new Estimate.Interval(1, 0, rate));
  }

  /**
   * Draws a published grid. Each point's probability is spread between its neighbours, since the
   * auto grid's are unevenly apart.
   */
  String draw(List<Double> support, List<Double> probs) {
    return draw(rate ->
        IntStream.range(0, support.size())
            .mapToDouble(i -> {
              double start = (support.get(Math.max(0, i - 1)) + support.get(i)) / 2;
              double end = (support.get(Math.min(support.size() - 1, i + 1)) + support.get(i)) / 2;
              return rate >= end
                  ? probs.get(i)
                  : rate <= start ? 0 : probs.get(i) * (rate - start) / (end - start);
            })
            .sum());
  }

  /** Takes the probability that the rate is at most some value. */
  String draw(DoubleUnaryOperator atMost) {
    double[] masses = new double[WIDTH];
    double before = atMost.applyAsDouble(Math.nextDown(from));
    for (int i = 0; i < WIDTH; i++) {
      double along = (i + 1.0) / WIDTH;
      double edge =
          i + 1 == WIDTH
              ? to
              : logarithmic ? from * Math.pow(to / from, along) : from + along * (to - from);
      masses[i] = atMost.applyAsDouble(edge) - before;
      before += masses[i];
    }
    double tallest = Math.max(Double.MIN_NORMAL, Arrays.stream(masses).max().orElseThrow());
    StringBuilder picture = new StringBuilder();
    for (double mass : masses) {
      picture.append(BARS.charAt((int) Math.round(mass / tallest * (BARS.length() - 1))));
    }
    return picture.toString();
  }
}
