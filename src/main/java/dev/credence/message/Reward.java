package dev.credence.message;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns the trials with an id into successes. A key or an arm narrows which of them. */
public record Reward(
    String trialId, @Nullable String key, @Nullable String arm, @Nullable Instant time)
    implements Event {
  /** Checks the names. */
  public Reward {
    Limits.checkName("trialId", requireNonNull(trialId));
    if (key != null) {
      Limits.checkKey(key);
    }
    Limits.checkName("arm", arm);
  }

  /** Rewards every trial with this id. */
  public static Reward of(String trialId) {
    return new Reward(trialId, null, null, null);
  }

  /** Returns a copy with a time of its own. */
  public Reward withTime(Instant time) {
    return new Reward(trialId, key, arm, time);
  }
}
