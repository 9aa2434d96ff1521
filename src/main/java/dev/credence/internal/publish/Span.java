package dev.credence.internal.publish;

import dev.credence.internal.timeline.Resolution;
import dev.credence.internal.timeline.Step;

/**
 * A stretch of time with its counts. It is either a step of the timeline, or one of the length that
 * was asked for.
 */
record Span(long start, long end, Step counts, boolean asKept) {
  boolean isDated() {
    return start != Resolution.OLDEST;
  }
}
