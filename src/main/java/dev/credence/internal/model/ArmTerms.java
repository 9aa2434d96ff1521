package dev.credence.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * How an arm takes part in decisions.
 *
 * @param payoff what a success is worth
 * @param share its fixed probability, if it has one
 */
public record ArmTerms(double payoff, @Nullable Double share, boolean paused) {
  public static final ArmTerms USUAL = new ArmTerms(1, null, false);

  /** Returns true if shares that add up to this are too much, with room for rounding. */
  public static boolean exceedsAll(double shares) {
    return shares > 1 + 1e-9;
  }
}
