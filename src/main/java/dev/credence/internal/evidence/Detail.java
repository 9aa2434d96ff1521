package dev.credence.internal.evidence;

import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.timeline.Resolution;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How finely arms keep their counts.
 *
 * @param unjudged for the steps that alerts have yet to judge; absent if no alerts are wanted
 * @param forHistory whether a history may be asked for, so that every model needs its steps
 */
public record Detail(Resolution timeline, @Nullable Resolution unjudged, boolean forHistory) {
  public static final Detail SERVICE = new Detail(Resolution.TIERED, Resolution.LIVE, true);

  /** For the posteriors of a file. */
  public static final Detail POSTERIORS = new Detail(Resolution.TIERED, null, false);

  /** For the alerts of a file, which are judged by the minute however old they are. */
  public static final Detail ALERTS =
      new Detail(Resolution.TIERED, Resolution.fixed(Resolution.MINUTE), false);

  /** Returns the detail for the history of a file, in the usual steps unless a length is given. */
  public static Detail history(@Nullable Duration step) {
    return new Detail(
        step == null ? Resolution.TIERED : Resolution.fixed(step.toMillis()), null, true);
  }

  /** Returns how long a step of event time may be summed into one delta. */
  public long deltaMillis(Model model, long time, long now) {
    if (unjudged != null && !model.alerts().isEmpty()) {
      // An alert judges a step only once that is complete, which for live events should not take a
      // minute.
      return time / Resolution.MINUTE + 2 >= now / Resolution.MINUTE
          ? unjudged.finest()
          : Resolution.MINUTE;
    }
    return forHistory || model.memory() instanceof Memory.Adaptive
        ? timeline.finest()
        : Long.MAX_VALUE;
  }
}
