package dev.credence.posterior;

/**
 * The continuous posterior's density over log-odds, relative to its peak.
 *
 * <p>Its log is a·log p + b·log(1 − p) + s·log q + f·log(1 − q), which is concave in p, so there is
 * one peak. Each term is taken as a ratio to its value at the peak; otherwise counts of 10^12 would
 * cancel every digit. Rates near 1 lose digits too, so callers mirror a peak above one half.
 */
final class Density {
  /** A place at some offset in log-odds from the peak. */
  record Point(double offset, double rate, double logHeight, double height) {}

  private final double a;
  private final double b;
  private final double successes;
  private final double failures;
  private final double falseAlarmRate;
  private final double missRate;

  /** How much q rises with p. */
  private final double gain;

  private final double peak;
  private final double peakRate;

  Density(
      double a,
      double b,
      double successes,
      double failures,
      double falseAlarmRate,
      double missRate) {
    // With no false alarms q is proportional to p, so successes just add to a; likewise for b.
    this.a = falseAlarmRate == 0 ? a + successes : a;
    this.b = missRate == 0 ? b + failures : b;
    this.successes = falseAlarmRate == 0 ? 0 : successes;
    this.failures = missRate == 0 ? 0 : failures;
    this.falseAlarmRate = falseAlarmRate;
    this.missRate = missRate;
    gain = 1 - falseAlarmRate - missRate;
    peak = this.successes + this.failures == 0 ? Math.log(this.a / this.b) : findPeak();
    peakRate = LogOdds.toRate(peak);
  }

  private double findPeak() {
    double low = -128;
    double high = 128;
    while (high - low > 1e-12) {
      double x = (low + high) / 2;
      double p = LogOdds.toRate(x);
      double notP = LogOdds.toRate(-x);
      double evidence =
          successes / (falseAlarmRate + gain * p) - failures / (missRate + gain * notP);
      if (a / p - b / notP + gain * evidence > 0) {
        low = x;
      } else {
        high = x;
      }
    }
    return low;
  }

  /** Returns the density of 1 − p. */
  Density mirrored() {
    return new Density(b, a, failures, successes, missRate, falseAlarmRate);
  }

  double peak() {
    return peak;
  }

  /** Returns the slope that the gentler of the log density's two tails tends to. */
  double gentlestTail() {
    return Math.min(a, b);
  }

  Point at(double offset) {
    // Far to the right the exponential would overflow, and 1 − p is just e^−x.
    double logNotP =
        offset < 300
            ? -LogOdds.log1p(peakRate * LogOdds.expm1(offset))
            : -offset - Math.log(peakRate);
    double logP = offset + logNotP;
    double logHeight = a * logP + b * logNotP;
    if (successes + failures > 0) {
      double rise = gain * peakRate * LogOdds.expm1(logP);
      logHeight += term(successes, rise / (falseAlarmRate + gain * peakRate));
      logHeight += term(failures, -rise / (missRate + gain * (1 - peakRate)));
    }
    return new Point(
        offset, Math.min(1, peakRate * Math.exp(logP)), logHeight, Math.exp(logHeight));
  }

  private static double term(double count, double change) {
    return count == 0 ? 0 : count * LogOdds.log1p(Math.max(change, Math.nextUp(-1.0)));
  }
}
