package dev.credence.posterior;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Ranges of grid points, worked out in decimal so that 0.03 is 0.03 and not a neighbour of it. */
public final class GridPoints {
  /** The most points that a grid may have. */
  public static final int MAX = 10_001;

  private static final MathContext WORKING = MathContext.DECIMAL128;
  private static final MathContext KEPT = new MathContext(17);

  private GridPoints() {}

  /** Returns points that are a constant difference apart. */
  public static List<BigDecimal> linear(BigDecimal from, BigDecimal to, int points) {
    BigDecimal step = to.subtract(from).divide(steps(from, to, points), WORKING);
    return range(points, i -> from.add(step.multiply(BigDecimal.valueOf(i))));
  }

  /** Returns points that are a constant factor apart. */
  public static List<BigDecimal> logarithmic(BigDecimal from, BigDecimal to, int points) {
    BigDecimal steps = steps(from, to, points);
    if (from.doubleValue() < 1e-300) {
      throw new IllegalArgumentException("a log grid must start above 0, but from is " + from);
    }
    BigDecimal span = to.divide(from, WORKING);
    BigDecimal guess = BigDecimal.valueOf(Math.pow(span.doubleValue(), 1.0 / (points - 1)));
    // One Newton step doubles the digits of the root.
    BigDecimal error =
        span.divide(guess.pow(points - 1, WORKING), WORKING).subtract(BigDecimal.ONE);
    BigDecimal factor = guess.add(guess.multiply(error).divide(steps, WORKING));
    return range(points, i -> from.multiply(factor.pow(i, WORKING)));
  }

  private static BigDecimal steps(BigDecimal from, BigDecimal to, int points) {
    if (points < 2 || points > MAX) {
      throw new IllegalArgumentException(
          "a grid's range must have 2 to %d points, but has %d".formatted(MAX, points));
    }
    if (from.compareTo(to) >= 0) {
      throw new IllegalArgumentException(
          "a grid's from (%s) must be below its to (%s)".formatted(from, to));
    }
    return BigDecimal.valueOf(points - 1L);
  }

  private static List<BigDecimal> range(int points, IntFunction<BigDecimal> point) {
    return IntStream.range(0, points)
        .mapToObj(point)
        .map(p -> p.round(KEPT).stripTrailingZeros())
        .toList();
  }
}
