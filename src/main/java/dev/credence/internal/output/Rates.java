package dev.credence.internal.output;

import dev.credence.message.Estimate;
import dev.credence.posterior.Lift;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Rates in the unit that suits them, with as many digits as tell an interval's ends apart. */
public final class Rates {
  /** Under a hundredth of a percent, parts per million read better. */
  private static final double PPM_BELOW = 1e-4;

  private Rates() {}

  public static String format(double rate, Estimate.Interval interval) {
    double width = interval.high() - interval.low();
    int digits =
        width > 0 ? (int) Math.max(3, Math.min(12, 2 + Math.log10(interval.high() / width))) : 6;
    boolean ppm =
        interval.high() < 10 * PPM_BELOW && interval.low() < PPM_BELOW && interval.high() > 0;
    // A lower end near zero needs no more decimals than the upper end has.
    BigDecimal high = BigDecimal.valueOf(interval.high()).round(new MathContext(digits));
    int decimals = digits - high.precision() + high.scale() + 1;
    BigDecimal rounded =
        BigDecimal.valueOf(rate)
            .round(new MathContext(digits))
            .setScale(decimals, RoundingMode.HALF_EVEN);
    return rounded.movePointRight(ppm ? 6 : 2).stripTrailingZeros().toPlainString()
        + (ppm ? " ppm" : "%");
  }

  public static String format(Estimate.Interval interval) {
    return format(interval.low(), interval) + " to " + format(interval.high(), interval);
  }

  public static String format(Lift lift) {
    return "%s (%s to %s)"
        .formatted(change(lift.median()), change(lift.low()), change(lift.high()));
  }

  private static String change(@Nullable Double share) {
    return share == null ? "+∞" : (share > 0 ? "+" : "") + plain(100 * share, 3) + "%";
  }

  /** Formats the probability of an event, and never rounds it to certainty. */
  public static String chance(double probability) {
    if (probability < 0.001 || probability > 0.999) {
      return probability < 0.5 ? "<0.1%" : ">99.9%";
    }
    return BigDecimal.valueOf(100 * probability).setScale(1, RoundingMode.HALF_EVEN) + "%";
  }

  public static String plain(double number, int digits) {
    return BigDecimal.valueOf(number)
        .round(new MathContext(digits))
        .stripTrailingZeros()
        .toPlainString();
  }
}
