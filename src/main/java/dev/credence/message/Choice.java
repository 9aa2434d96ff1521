package dev.credence.message;

import org.jspecify.annotations.Nullable;

/**
 * An arm or an action, with the probability that it is drawn.
 *
 * @param pBest for an arm, the probability that its rate is the best
 * @param expectedLoss for an arm, how far from the best rate it is expected to be
 * @param mean for an arm, its expected rate
 * @param value for an action, its configured value as JSON text
 * @param isNew for an arm, whether it has so few trials that it gets at most an even share
 * @param pBestTried where some arms have too few trials to be compared, each other arm's
 *     probability of being the best of the rest
 */
public record Choice(
    String choice,
    double probability,
    @Nullable Double pBest,
    @Nullable Double expectedLoss,
    @Nullable Double mean,
    @Nullable String value,
    boolean isNew,
    @Nullable Double pBestTried) {
  /** Creates an action, or an arm that is compared with all the others. */
  public Choice(
      String choice,
      double probability,
      @Nullable Double pBest,
      @Nullable Double expectedLoss,
      @Nullable Double mean,
      @Nullable String value) {
    this(choice, probability, pBest, expectedLoss, mean, value, false, null);
  }
}
