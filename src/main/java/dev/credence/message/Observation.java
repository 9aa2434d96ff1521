package dev.credence.message;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one trial, or the counts of many.
 *
 * @param trialId makes the trial count once however often it is sent, and lets a reward reach it
 * @param time when it happened; without it, the Kafka record's timestamp is used
 */
public record Observation(
    String key,
    @Nullable String arm,
    long successes,
    long trials,
    @Nullable String trialId,
    @Nullable Instant time)
    implements Event {
  /** Checks the names and counts. */
  public Observation {
    Limits.checkKey(requireNonNull(key));
    Limits.checkName("arm", arm);
    Limits.checkName("trialId", trialId);
    if (successes < 0 || successes > trials || trials > Limits.TRIALS) {
      throw new BadInput(
          Reason.BAD_COUNT,
          "successes (%d) must be from 0 to trials (%d), and trials at most 2^53"
              .formatted(successes, trials));
    }
    if (trialId != null && trials != 1) {
      throw new BadInput(Reason.BAD_COUNT, "a trialId names one trial, but trials is " + trials);
    }
  }

  /** One trial. */
  public static Observation of(String key, boolean outcome) {
    return counted(key, outcome ? 1 : 0, 1);
  }

  /** Many trials. */
  public static Observation counted(String key, long successes, long trials) {
    return new Observation(key, null, successes, trials, null, null);
  }

  /** Returns a copy that belongs to an arm of the key. */
  public Observation withArm(String arm) {
    return new Observation(key, arm, successes, trials, trialId, time);
  }

  /** Returns a copy with a trial id. */
  public Observation withTrialId(String trialId) {
    return new Observation(key, arm, successes, trials, trialId, time);
  }

  /** Returns a copy with a time of its own. */
  public Observation withTime(Instant time) {
    return new Observation(key, arm, successes, trials, trialId, time);
  }

  /** Returns the event that takes this one back. */
  public Retraction retracted() {
    return new Retraction(this);
  }
}
