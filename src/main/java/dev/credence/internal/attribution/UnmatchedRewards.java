package dev.credence.internal.attribution;

import dev.credence.internal.ingest.TrialEvent;
import dev.credence.internal.model.AttributionWindow;
import dev.credence.message.BadInput;
import java.time.Duration;
import java.util.Locale;

/** Says why a reward found no trial. */
final class UnmatchedRewards {
  private UnmatchedRewards() {}

  static String explain(TrialEvent.PendingReward reward, AttributionWindow attribution) {
    String trial =
        "trial with the id "
            + BadInput.quote(reward.id())
            + (reward.key() == null ? "" : " for the key " + BadInput.quote(reward.key()))
            + (reward.arm() == null ? "" : " on the arm " + BadInput.quote(reward.arm()));
    Duration miss = Duration.ofMillis(Math.abs(reward.missedBy()));
    if (reward.missedBy() > 0) {
      return "this reward's time is %s after that of the %s, which is outside the attribution.window of %s"
          .formatted(print(miss), trial, print(attribution.window()));
    }
    if (reward.missedBy() < 0) {
      return "this reward's time is %s before that of the %s, which is outside the window: a reward may come at most %s early"
          .formatted(print(miss), trial, print(attribution.lead()));
    }
    return "no %s was kept: it never came, was forgotten, or arrived more than %s apart from this reward (attribution.window plus attribution.grace)"
        .formatted(trial, print(attribution.retention()));
  }

  /** Prints a duration like {@code 1h30m}. */
  private static String print(Duration duration) {
    return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
