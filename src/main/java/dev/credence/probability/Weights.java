package dev.credence.probability;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Arithmetic on exact weights. */
final class Weights {
  private static final int RATIO_BITS = 64;

  private Weights() {}

  /** Checks the weights, and returns the smallest whole numbers in the same ratio. */
  static List<BigInteger> inLowestTerms(List<? extends Number> weights) {
    if (weights.isEmpty()) {
      throw new IllegalArgumentException("weights must not be empty");
    }
    List<BigDecimal> decimals = new ArrayList<>(weights.size());
    for (Number weight : weights) {
      decimals.add(decimal(weight, decimals.size()));
    }
    int scale = decimals.stream().mapToInt(BigDecimal::scale).max().orElseThrow();
    List<BigInteger> whole = decimals.stream().map(d -> d.setScale(scale).unscaledValue()).toList();
    BigInteger divisor = BigInteger.ZERO;
    for (BigInteger weight : whole) {
      divisor = divisor.gcd(weight);
      if (divisor.equals(BigInteger.ONE)) {
        return whole;
      }
    }
    if (divisor.signum() == 0) {
      throw new IllegalArgumentException(
          "weights must not all be 0, but all " + weights.size() + " are");
    }
    BigInteger common = divisor;
    return whole.stream().map(weight -> weight.divide(common)).toList();
  }

  private static BigDecimal decimal(Number weight, int index) {
    BigDecimal decimal =
        switch (weight) {
          case BigDecimal exact -> exact;
          case BigInteger whole -> new BigDecimal(whole);
          case Long whole -> BigDecimal.valueOf(whole);
          default ->
              Double.isFinite(weight.doubleValue()) ? new BigDecimal(weight.toString()) : null;
        };
    if (decimal == null || decimal.signum() < 0) {
      throw new IllegalArgumentException(
          "weights[" + index + "] must be finite and not negative, but is " + weight);
    }
    return decimal;
  }

  static BigInteger leastCommonMultiple(BigInteger a, BigInteger b) {
    return a.divide(a.gcd(b)).multiply(b);
  }

  /** Returns part / total, however far beyond a double's range the two are. */
  static double ratio(BigInteger part, BigInteger total) {
    int shift = RATIO_BITS + total.bitLength() - part.bitLength();
    // The set bit stands for the remainder, so that the one rounding goes the right way.
    BigInteger scaled = part.shiftLeft(shift).divide(total).setBit(0);
    return part.signum() == 0 ? 0 : Math.scalb(scaled.doubleValue(), -shift);
  }

  /** Returns log(part / total), also where the ratio itself would underflow. */
  static double logRatio(BigInteger part, BigInteger total) {
    int shift = Math.max(0, total.bitLength() - part.bitLength() - RATIO_BITS);
    return Math.log(ratio(part.shiftLeft(shift), total)) - shift * Math.log(2);
  }
}
