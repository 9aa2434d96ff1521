package dev.credence.posterior;

import java.math.BigDecimal;

/**
 * How well the test that produced the outcomes tells true from false.
 *
 * @param sensitivity the probability that a true case is reported as true
 * @param specificity the probability that a false case is reported as false
 */
public record Inspection(BigDecimal sensitivity, BigDecimal specificity) {
  /** A test that is never wrong. */
  public static final Inspection PERFECT = new Inspection(BigDecimal.ONE, BigDecimal.ONE);

  /** Refuses a test that is no better than chance. */
  public Inspection {
    if (sensitivity.max(specificity).compareTo(BigDecimal.ONE) > 0
        || sensitivity.add(specificity).compareTo(BigDecimal.ONE) <= 0) {
      throw new IllegalArgumentException(
          "sensitivity (%s) and specificity (%s) must each be at most 1 and add up to more than 1,"
                  .formatted(sensitivity, specificity)
              + " or a flagged part is no likelier to be defective than any other");
    }
  }

  /** Returns q, the probability of a true outcome at a given rate. */
  BigDecimal reported(BigDecimal rate) {
    BigDecimal falseAlarms = BigDecimal.ONE.subtract(specificity);
    return sensitivity.multiply(rate).add(falseAlarms.multiply(BigDecimal.ONE.subtract(rate)));
  }

  double falseAlarmRate() {
    return BigDecimal.ONE.subtract(specificity).doubleValue();
  }

  double missRate() {
    return BigDecimal.ONE.subtract(sensitivity).doubleValue();
  }
}
