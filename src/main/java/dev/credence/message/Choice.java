package dev.credence.message;

import dev.credence.posterior.Lift;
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
 * @param payoff what a success of the arm is worth, unless that is 1; {@code pBest}, {@code
 *     expectedLoss} and {@code lift} are of payoff times rate
 * @param share the arm's fixed share of the decisions, if it has one
 * @param paused whether the arm is never chosen, and left out of the comparison
 * @param lift how the arm compares with the model's control; a decision's choices have none
 */
public record Choice(
    String choice,
    double probability,
    @Nullable Double pBest,
    @Nullable Double expectedLoss,
    @Nullable Double mean,
    @Nullable String value,
    boolean isNew,
    @Nullable Double pBestTried,
    @Nullable Double payoff,
    @Nullable Double share,
    boolean paused,
    @Nullable Lift lift) {
  /** Creates an action, or an arm that is compared with all the others. */
  public Choice(
      String choice,
      double probability,
      @Nullable Double pBest,
      @Nullable Double expectedLoss,
      @Nullable Double mean,
      @Nullable String value) {
    this(
        choice,
        probability,
        pBest,
        expectedLoss,
        mean,
        value,
        false,
        null,
        null,
        null,
        false,
        null);
  }

  /** Returns a copy with a lift. */
  public Choice withLift(Lift other) {
    return new Choice(
        choice,
        probability,
        pBest,
        expectedLoss,
        mean,
        value,
        isNew,
        pBestTried,
        payoff,
        share,
        paused,
        other);
  }
}
