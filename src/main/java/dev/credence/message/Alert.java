package dev.credence.message;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change in an alert's state.
 *
 * @param alert the name of the rule
 * @param state {@link #FIRING} or {@link #RESOLVED}
 * @param probability of the rule's condition; absent if the arm or the rule is gone
 */
public record Alert(
    String key,
    @Nullable String arm,
    String alert,
    String state,
    @Nullable Double probability,
    Instant time,
    long successes,
    long trials) {
  /** The state of an alert whose condition has become likely enough. */
  public static final String FIRING = "firing";

  /** The state of an alert that fired, and no longer does. */
  public static final String RESOLVED = "resolved";

  /** Returns true if the alert has fired, and false if it has resolved. */
  public boolean isFiring() {
    return state.equals(FIRING);
  }
}
