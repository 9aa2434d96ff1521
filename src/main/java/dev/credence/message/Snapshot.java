package dev.credence.message;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The posterior of one key and arm.
 *
 * @param model the pattern that matched the key, or {@code default}
 * @param successes the lifetime total
 * @param trials the lifetime total
 * @param effective the counts in use, where the model's memory lets evidence fade
 */
public record Snapshot(
    String key,
    @Nullable String arm,
    String model,
    Instant time,
    long successes,
    long trials,
    @Nullable Counts effective,
    Estimate estimate) {

  /** Returns the Kafka record key of a key and arm: {@code key} or {@code key|arm}. */
  public static String recordKey(String key, @Nullable String arm) {
    return arm == null ? escape(key) : escape(key) + "|" + escape(arm);
  }

  private static String escape(String name) {
    return name.replace("\\", "\\\\").replace("|", "\\|");
  }
}
