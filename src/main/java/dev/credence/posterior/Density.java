package dev.credence.posterior;

import java.util.stream.Stream;
import org.apache.commons.numbers.gamma.LogGamma;

/**
 * The continuous posterior's density over log-odds, relative to its peak.
 *
 * <p>Its log is a·log p + b·log(1 − p) + s·log q + f·log(1 − q), and a term n·log(1 − q·share) for
 * each group of waiting trials. That is concave in p, so there is one peak. Each term is taken as a
 * ratio to its value at the peak; otherwise counts of 10^12 would cancel every digit. Rates near 1
 * lose digits too, so callers mirror a peak above one half.
 */
final class Density implements Curve {
  /**
   * The logs of p, 1 − p, q and 1 − q at some place, less their logs at a peak, and p at that peak.
   */
  record Logs(double p, double notP, double q, double notQ, double peakRate) {}

  /** A factor of the likelihood that is a power of a straight line in p. */
  record Line(double power, double atZero, double atOne) {
    double at(double p, double notP) {
      return atZero * notP + atOne * p;
    }

    double slope() {
      return atOne - atZero;
    }
  }

  static final Line[] NO_LINES = {};

  private static final double LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI);

  private final double a;
  private final double b;
  private final double successes;
  private final double failures;
  private final double falseAlarmRate;
  private final double missRate;
  private final Line[] lines;

  /** How much q rises with p. */
  private final double gain;

  /**
   * The Beta distribution with the same peak and the same curvature there. Under a perfect test,
   * and with no trial waiting, it is this density.
   */
  private double likeA;

  private double likeB;

  private final double peak;
  private final double peakRate;

  static Density of(Prior.Beta prior, Likelihood seen, double falseAlarmRate, double missRate) {
    Line[] lines = new Line[seen.waiting().size()];
    for (int i = 0; i < lines.length; i++) {
      Likelihood.Waiting group = seen.waiting().get(i);
      lines[i] =
          new Line(
              group.trials(),
              1 - group.share() * falseAlarmRate,
              1 - group.share() * (1 - missRate));
    }
    return new Density(
        prior.a(), prior.b(), seen.successes(), seen.failures(), falseAlarmRate, missRate, lines);
  }

  Density(
      double a,
      double b,
      double successes,
      double failures,
      double falseAlarmRate,
      double missRate,
      Line[] lines) {
    this.lines = lines;
    // With no false alarms q is proportional to p, so successes just add to a; likewise for b.
    this.a = falseAlarmRate == 0 ? a + successes : a;
    this.b = missRate == 0 ? b + failures : b;
    this.successes = falseAlarmRate == 0 ? 0 : successes;
    this.failures = missRate == 0 ? 0 : failures;
    this.falseAlarmRate = falseAlarmRate;
    this.missRate = missRate;
    gain = 1 - falseAlarmRate - missRate;
    likeA = this.a;
    likeB = this.b;
    if (this.successes + this.failures > 0 || lines.length > 0) {
      fitPeak();
    }
    peak = Math.log(likeA / likeB);
    peakRate = likeA / (likeA + likeB);
  }

  /**
   * Fits a Beta distribution to the slope and the curvature at some odds, moves to its peak, and
   * repeats.
   */
  private void fitPeak() {
    double low = 0;
    double high = Double.POSITIVE_INFINITY;
    double odds = (a + successes) / (b + failures);
    for (int round = 0; round < 200; round++) {
      double p = odds / (1 + odds);
      double notP = 1 / (1 + odds);
      double overQ = gain / (falseAlarmRate + gain * p);
      double overNotQ = gain / (missRate + gain * notP);
      double slope = a / p - b / notP + successes * overQ - failures * overNotQ;
      double bend =
          a / (p * p)
              + b / (notP * notP)
              + successes * overQ * overQ
              + failures * overNotQ * overNotQ;
      for (Line line : lines) {
        double over = line.slope() / line.at(p, notP);
        slope += line.power * over;
        bend += line.power * over * over;
      }
      likeA = p * p * (bend * notP + slope);
      likeB = notP * notP * (bend * p - slope);
      double next = likeA / likeB;
      if (Math.abs(next / odds - 1) < 1e-9) {
        return;
      }
      // Far from the peak the fit can point anywhere, and the sign of the slope has to lead.
      if (slope > 0) {
        low = odds;
        odds = next > low && next < high ? next : Math.min(8 * low, Math.sqrt(low * high));
      } else {
        high = odds;
        odds = next > low && next < high ? next : Math.max(high / 8, Math.sqrt(low * high));
      }
    }
  }

  /** Returns the density of 1 − p. */
  Density mirrored() {
    return new Density(
        b,
        a,
        failures,
        successes,
        missRate,
        falseAlarmRate,
        Stream.of(lines)
            .map(line -> new Line(line.power, /* atZero= */ line.atOne, /* atOne= */ line.atZero))
            .toArray(Line[]::new));
  }

  double peak() {
    return peak;
  }

  /** Returns about how far the mass spreads in log-odds. */
  double spread() {
    return Math.sqrt(1 / likeA + 1 / likeB);
  }

  /**
   * Returns the log of the area under a peak of height 1. It is that of the Beta distribution like
   * this one.
   */
  double logWidth() {
    return LOG_ROOT_TWO_PI
        + Math.log(spread())
        + stirlingError(likeA)
        + stirlingError(likeB)
        - stirlingError(likeA + likeB);
  }

  private static double stirlingError(double x) {
    return x >= 8
        ? (1 - 1 / (30 * x * x)) / (12 * x)
        : LogGamma.value(x) - (x - 0.5) * Math.log(x) + x - LOG_ROOT_TWO_PI;
  }

  /** Returns the log of the area under the density at its true height. */
  double logArea() {
    double logNotP = -LogOdds.log1p(likeA / likeB);
    double logHeight = a * (peak + logNotP) + b * logNotP;
    if (successes + failures > 0) {
      logHeight +=
          successes * Math.log(falseAlarmRate + gain * peakRate)
              + failures * Math.log(missRate + gain * likeB / (likeA + likeB));
    }
    for (Line line : lines) {
      logHeight += line.power * Math.log(line.at(peakRate, likeB / (likeA + likeB)));
    }
    return logHeight + logWidth();
  }

  /**
   * A gentle tail is long, and so holds mass at a lower height. The tails' slopes tend to a and b.
   */
  @Override
  public double floor() {
    return -DEPTH + Math.log(Math.min(1, Math.min(a, b)));
  }

  @Override
  public double roughArea() {
    return 0;
  }

  @Override
  public double roomAt(double offset, int direction) {
    return Double.POSITIVE_INFINITY;
  }

  @Override
  public Point at(double offset) {
    Logs logs = logsAt(offset);
    double logHeight = logHeight(logs);
    return new Point(offset, rate(logs), logHeight, Math.exp(logHeight));
  }

  Logs logsAt(double offset) {
    // Far to the right the exponential would overflow, and 1 − p is just e^−x.
    double logNotP =
        offset < 300
            ? -LogOdds.log1p(peakRate * LogOdds.expm1(offset))
            : -offset - Math.log(peakRate);
    double logP = offset + logNotP;
    if (gain == 1) {
      return new Logs(logP, logNotP, 0, 0, peakRate);
    }
    double rise = gain * peakRate * LogOdds.expm1(logP);
    return new Logs(
        logP,
        logNotP,
        logOfChange(rise / (falseAlarmRate + gain * peakRate)),
        logOfChange(-rise / (missRate + gain * (1 - peakRate))),
        peakRate);
  }

  private static double logOfChange(double change) {
    return LogOdds.log1p(Math.max(change, Math.nextUp(-1.0)));
  }

  double rate(Logs logs) {
    return Math.min(1, peakRate * Math.exp(logs.p));
  }

  /** With another density's logs, this is the height relative to the one at that density's peak. */
  double logHeight(Logs logs) {
    double logHeight = a * logs.p + b * logs.notP + successes * logs.q + failures * logs.notQ;
    double rise = lines.length == 0 ? 0 : logs.peakRate * LogOdds.expm1(logs.p);
    for (Line line : lines) {
      logHeight +=
          line.power * logOfChange(rise * line.slope() / line.at(logs.peakRate, 1 - logs.peakRate));
    }
    return logHeight;
  }
}
