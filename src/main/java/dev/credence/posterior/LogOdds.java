package dev.credence.posterior;

/** The scale on which the auto grid works: x = log(rate / (1 − rate)). */
final class LogOdds {
  private LogOdds() {}

  static double of(double rate) {
    return Math.log(rate / (1 - rate));
  }

  static double toRate(double x) {
    return 1 / (1 + Math.exp(-x));
  }

  // Math.log1p and Math.expm1 are native calls that the compiler does not replace, as it does log
  // and exp.

  static double log1p(double x) {
    double sum = 1 + x;
    return sum == 1 ? x : Math.log(sum) * (x / (sum - 1));
  }

  static double expm1(double x) {
    return Math.abs(x) < 1e-4 ? x * (1 + x * (0.5 + x / 6)) : Math.exp(x) - 1;
  }

  /** Returns log(e^a + e^b). */
  static double logSum(double a, double b) {
    double lower = Math.min(a, b);
    double higher = Math.max(a, b);
    return lower == Double.NEGATIVE_INFINITY ? higher : higher + log1p(Math.exp(lower - higher));
  }
}
