package dev.credence.posterior;

import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How an arm's value compares with a control's: their ratio, less 1. A figure is absent where it is
 * infinite, because the control's rate may be 0.
 *
 * @param low the lower end of a central interval
 * @param pPositive the probability that the arm's value is the higher
 */
public record Lift(
    @Nullable Double median, @Nullable Double low, @Nullable Double high, double pPositive) {
  /**
   * The first bracket is a few sds wide, and this many halvings leave under a thousandth of one.
   */
  private static final int HALVINGS = 14;

  /**
   * Compares independent posteriors of one grid. The answer is computed, not simulated.
   *
   * @param payoffRatio the arm's payoff over the control's
   * @param mass the probability of the interval
   */
  public static Lift of(Posterior arm, Posterior control, double payoffRatio, double mass) {
    Standing.checkPayoff(payoffRatio);
    Posterior.checkProbability("mass", mass);
    boolean onPoints = arm instanceof PointPosterior;
    DoubleUnaryOperator atMost =
        onPoints
            ? ratio -> atMostOnPoints(arm, control, payoffRatio, ratio)
            : atMostOnCells(arm, control, payoffRatio);
    DoubleFunction<@Nullable Double> lift =
        probability -> {
          double ratio =
              onPoints
                  ? exactQuantile(atMost, probability)
                  : quantile(atMost, probability, arm, control, payoffRatio);
          return Double.isFinite(ratio) ? ratio - 1 : null;
        };
    return new Lift(
        lift.apply(0.5),
        lift.apply((1 - mass) / 2),
        lift.apply((1 + mass) / 2),
        Math.max(0, 1 - atMost.applyAsDouble(1 + Standing.TIE)));
  }

  /**
   * Sums over the cells of whichever is relatively narrower, since across those the other's
   * distribution is smooth.
   */
  private static DoubleUnaryOperator atMostOnCells(
      Posterior arm, Posterior control, double payoffRatio) {
    boolean overControl = control.sd() * arm.mean() <= arm.sd() * control.mean();
    Posterior narrower = overControl ? control : arm;
    return ratio -> {
      double sum = 0;
      for (int i = 0; i < narrower.probs.length; i++) {
        sum +=
            narrower.probs[i]
                * (overControl
                    ? arm.atMost(narrower.support[i] * ratio / payoffRatio)
                    : control.above(narrower.support[i] * payoffRatio / ratio));
      }
      return sum;
    };
  }

  private static double quantile(
      DoubleUnaryOperator atMost,
      double probability,
      Posterior arm,
      Posterior control,
      double payoffRatio) {
    // By the union bound, these quantiles of the two rates bracket the ratio's.
    double low =
        Math.log(Math.max(Double.MIN_NORMAL, arm.quantile(probability / 2)))
            - Math.log(Math.max(Double.MIN_NORMAL, control.quantile(1 - probability / 2)));
    double high =
        Math.log(Math.max(Double.MIN_NORMAL, arm.quantile((1 + probability) / 2)))
            - Math.log(Math.max(Double.MIN_NORMAL, control.quantile((1 - probability) / 2)));
    for (int i = 0; i < HALVINGS; i++) {
      double middle = (low + high) / 2;
      if (atMost.applyAsDouble(payoffRatio * Math.exp(middle)) < probability) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return payoffRatio * Math.exp((low + high) / 2);
  }

  private static double atMostOnPoints(
      Posterior arm, Posterior control, double payoffRatio, double ratio) {
    double sum = 0;
    double below = 0;
    for (int j = 0, i = 0; j < control.probs.length; j++) {
      // Two rates of 0 are equal.
      if (control.support[j] == 0) {
        sum += arm.support[0] == 0 && ratio >= 1 ? control.probs[j] * arm.probs[0] : 0;
        continue;
      }
      for (;
          i < arm.probs.length && payoffRatio * arm.support[i] / control.support[j] <= ratio;
          i++) {
        below += arm.probs[i];
      }
      sum += control.probs[j] * below;
    }
    return sum;
  }

  /**
   * Finds the lowest double that reaches a probability. Positive doubles are in the order of their
   * bits.
   */
  private static double exactQuantile(DoubleUnaryOperator atMost, double probability) {
    long low = 0;
    for (long high = Double.doubleToLongBits(Double.POSITIVE_INFINITY); low < high; ) {
      long middle = (low + high) >>> 1;
      if (atMost.applyAsDouble(Double.longBitsToDouble(middle))
          < probability - PointPosterior.SLACK) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return Double.longBitsToDouble(low);
  }
}
