package dev.credence.message;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the steps of a key's past.
 *
 * @param arm if absent, every arm
 * @param from leaves out the steps that end by this time
 * @param to leaves out the steps that start at this time or later
 * @param step a whole number of minutes; if absent, each step is as fine as it is kept
 */
public record HistoryQuery(
    String key,
    @Nullable String arm,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable Duration step) {
  /** Throws {@link IllegalArgumentException} for a step or a range that cannot be. */
  public HistoryQuery {
    if (step != null) {
      checkStep(step);
    }
    if (from != null && to != null && !from.isBefore(to)) {
      throw new IllegalArgumentException("from (%s) must be before to (%s)".formatted(from, to));
    }
  }

  /** Returns a step, or throws {@link IllegalArgumentException} if no history can have it. */
  public static Duration checkStep(Duration step) {
    if (step.toMinutes() < 1
        || step.toDays() > 36_500
        || !step.equals(Duration.ofMinutes(step.toMinutes()))) {
      throw new IllegalArgumentException(
          "a step must be a whole number of minutes, hours or days, such as 15m, 1h or 7d");
    }
    return step;
  }

  /** Asks for all that is kept of every arm. */
  public static HistoryQuery of(String key) {
    return new HistoryQuery(key, null, null, null, null);
  }

  /** Returns a copy that asks for one arm. */
  public HistoryQuery withArm(String only) {
    return new HistoryQuery(key, only, from, to, step);
  }

  /** Returns a copy that asks for the steps that overlap a range. */
  public HistoryQuery between(Instant first, Instant end) {
    return new HistoryQuery(key, arm, first, end, step);
  }

  /** Returns a copy that sums into steps of this length, which are aligned to the epoch. */
  public HistoryQuery withStep(Duration length) {
    return new HistoryQuery(key, arm, from, to, length);
  }
}
