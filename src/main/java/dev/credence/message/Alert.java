package dev.credence.message;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change in an alert's state.
 *
 * @param alert the name of the rule
 * @param state {@code firing} or {@code resolved}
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
  /** Returns true if the alert has fired, and false if it has resolved. */
  public boolean isFiring() {
    return state.equals("firing");
  }
}
