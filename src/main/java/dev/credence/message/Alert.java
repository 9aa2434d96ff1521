package dev.credence.message;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change in an alert's state.
 *
 * @param alert the name of the rule
 * @param state {@link #FIRING} or {@link #RESOLVED}
 * @param probability of the rule's condition; absent if the arm or the rule is gone, as are the
 *     mean and the effective counts
 * @param eventTime the time of the newest observation that was judged; an alert of the first
 *     release has none
 * @param successes the lifetime total at that event time
 * @param trials the lifetime total at that event time
 * @param mean the expected rate at that event time
 * @param effective the counts in use at that event time
 */
public record Alert(
    String key,
    @Nullable String arm,
    String alert,
    String state,
    @Nullable Double probability,
    Instant time,
    @Nullable Instant eventTime,
    long successes,
    long trials,
    @Nullable Double mean,
    @Nullable Counts effective) {
  /** The state of an alert whose condition has become likely enough. */
  public static final String FIRING = "firing";

  /** The state of an alert that fired, and no longer does. */
  public static final String RESOLVED = "resolved";

  /** Returns true if the alert has fired, and false if it has resolved. */
  public boolean isFiring() {
    return state.equals(FIRING);
  }
}
