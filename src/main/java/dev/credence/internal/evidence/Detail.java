package dev.credence.internal.evidence;

import dev.credence.internal.timeline.Resolution;
import org.jspecify.annotations.Nullable;

/**
 * How finely arms keep their counts.
 *
 * @param unjudged for the steps that alerts have yet to judge; absent if no alerts are wanted
 */
public record Detail(Resolution timeline, @Nullable Resolution unjudged) {
  public static final Detail SERVICE = new Detail(Resolution.TIERED, Resolution.LIVE);
}
