package dev.credence.message;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Adds an arm to a key, or changes one, over what the settings say. What is absent stays as it is.
 *
 * @param freesShare whether the arm is to have no fixed share; {@code share} must then be absent
 * @param time of several changes to one thing, the newest wins; without it, the record's timestamp
 *     counts
 */
public record ArmChange(
    String key,
    String arm,
    @Nullable Boolean paused,
    @Nullable Double payoff,
    @Nullable Double share,
    boolean freesShare,
    @Nullable Instant time)
    implements Event {
  /** Checks the names and the numbers. */
  public ArmChange {
    Limits.checkKey(requireNonNull(key));
    Limits.checkName("arm", requireNonNull(arm));
    if (payoff != null) {
      Limits.checkPayoff(payoff);
    }
    if (share != null && (freesShare || !(share >= 0 && share <= 1))) {
      throw new BadInput(
          Reason.BAD_FIELD, "share must be either from 0 to 1 or none, but is " + share);
    }
  }

  /** Returns a change that only adds the arm, if the key lacks it. */
  public static ArmChange of(String key, String arm) {
    return new ArmChange(key, arm, null, null, null, false, null);
  }

  /** Returns a copy that pauses the arm, or resumes it. */
  public ArmChange withPaused(boolean pause) {
    return new ArmChange(key, arm, pause, payoff, share, freesShare, time);
  }

  /** Returns a copy that sets what a success is worth. */
  public ArmChange withPayoff(double worth) {
    return new ArmChange(key, arm, paused, worth, share, freesShare, time);
  }

  /** Returns a copy that fixes the arm's share of the decisions or, with none, frees it. */
  public ArmChange withShare(@Nullable Double fixed) {
    return new ArmChange(key, arm, paused, payoff, fixed, fixed == null, time);
  }

  /** Returns a copy with a time. */
  public ArmChange withTime(Instant when) {
    return new ArmChange(key, arm, paused, payoff, share, freesShare, when);
  }
}
