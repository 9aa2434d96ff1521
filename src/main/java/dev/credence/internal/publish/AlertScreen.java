package dev.credence.internal.publish;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.AlertRule;
import dev.credence.internal.model.Model;
import dev.credence.message.Counts;
import java.util.List;

/**
 * Shows that most events change no alert, without working out their posteriors.
 *
 * <p>More successes or fewer failures can only make a high rate likelier. So the counts are rounded
 * towards a change of state; if even those are well short of it, so are the real ones. Many events
 * round to the same counts, and the verdict is remembered.
 */
public final class AlertScreen {
  /** This is over twice the error of a probability on the auto grid. */
  private static final double MARGIN = 0.005;

  private static final int MOST_REMEMBERED = 1 << 16;

  private record Case(long model, int rule, boolean firing, double successes, double failures) {}

  private final Cache<Case, Boolean> verdicts =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_REMEMBERED).build();

  public boolean mayChange(KeyState state, ArmState arm) {
    Counts counts = arm.evidence().inUse(state.clock());
    // With this many bits, rounding moves the rate by less than a standard deviation.
    int bits = 2 + Math.getExponent(1 + Math.min(counts.successes(), counts.failures())) / 2;
    List<AlertRule> rules = state.model().alerts();
    for (int i = 0; i < rules.size(); i++) {
      AlertRule rule = rules.get(i);
      boolean firing = arm.firing(rule.name()) != null;
      boolean upwards = rule.above() != firing;
      Case rounded =
          new Case(
              state.model().fingerprint(),
              i,
              firing,
              round(counts.successes(), bits, upwards),
              round(counts.failures(), bits, !upwards));

      if (verdicts.get(rounded, unused -> isNearChange(state.model(), rule, rounded))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isNearChange(Model model, AlertRule rule, Case rounded) {
    double probability =
        rule.probability(model.grid().posterior(rounded.successes, rounded.failures));
    return rule.changes(rounded.firing, probability + (rounded.firing ? -MARGIN : MARGIN));
  }

  /** Keeps some leading bits of a count, and no fraction. */
  private static double round(double count, int bits, boolean upwards) {
    double step = Math.scalb(1.0, Math.max(0, Math.getExponent(count) - bits));
    return step * (upwards ? Math.ceil(count / step) : Math.floor(count / step));
  }
}
