package dev.credence.internal.model;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * When a trial and a reward belong together.
 *
 * @param window how long after its trial a reward may happen
 * @param grace how long past the window each of them waits for the other to arrive
 */
public record AttributionWindow(Duration window, Duration grace) {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final Duration LEAST_DEFAULT_GRACE = Duration.ofMinutes(5);

  /** Returns the grace of a window for which the settings give none. */
  public static Duration defaultGrace(Duration window) {
    return Collections.max(List.of(window.dividedBy(4), LEAST_DEFAULT_GRACE));
  }

  /** Returns how long before its trial a reward may seem to happen, because clocks differ. */
  public Duration lead() {
    return window.compareTo(CLOCK_SKEW) < 0 ? window : CLOCK_SKEW;
  }

  /** Returns true if a reward this many milliseconds after a trial belongs to it. */
  public boolean matches(long delay) {
    return delay >= -lead().toMillis() && delay <= window.toMillis();
  }

  /** Returns how long a trial or a reward is kept after it arrives. */
  public Duration retention() {
    return window.plus(grace);
  }
}
