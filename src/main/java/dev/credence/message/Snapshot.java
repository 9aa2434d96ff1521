package dev.credence.message;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The posterior of one key and arm.
 *
 * @param model the pattern that matched the key, or {@code default}
 * @param eventTime the time of the arm's newest observation; absent if the arm has none, and in the
 *     first release's snapshots
 * @param successes the lifetime total
 * @param trials the lifetime total
 * @param effective the counts in use, where the model's memory lets evidence fade or finds jumps
 * @param changedAt the start of the step in which the rate last jumped, where an adaptive memory
 *     has found a jump
 * @param pending the number of rewards that are still expected, while some trials are too young to
 *     have had theirs
 * @param prior what the other keys and arms say of the rate, where the model learns its prior
 */
public record Snapshot(
    String key,
    @Nullable String arm,
    String model,
    Instant time,
    @Nullable Instant eventTime,
    long successes,
    long trials,
    @Nullable Counts effective,
    @Nullable Instant changedAt,
    @Nullable Double pending,
    @Nullable Prior prior,
    Estimate estimate) {
  /**
   * A prior that is about as sure as {@code strength} trials at the rate {@code mean} would make
   * it.
   */
  public record Prior(double mean, double strength) {}

  /** Returns the Kafka record key of a key and arm: {@code key} or {@code key|arm}. */
  public static String recordKey(String key, @Nullable String arm) {
    return arm == null ? escape(key) : escape(key) + "|" + escape(arm);
  }

  private static String escape(String name) {
    return name.replace("\\", "\\\\").replace("|", "\\|");
  }
}
