package dev.credence.internal.publish;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.FiringAlert;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.Unjudged;
import dev.credence.internal.model.AlertRule;
import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.Table;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Posterior;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Reports each change in an alert's state once. */
public final class Alerts {
  private final Table table;
  private final Consumer<Alert> changes;

  public Alerts(Table table, Consumer<Alert> changes) {
    this.table = table;
    this.changes = changes;
  }

  /**
   * Resolves the alerts whose arms or rules are gone. Under new settings it also checks the others
   * again.
   */
  public void tidy(KeyState state, long now) {
    state
        .deleted()
        .forEach(arm -> arm.firing().forEach(alert -> resolveGone(state, arm, alert, now)));
    if (!state.hasNewModel()) {
      return;
    }
    List<AlertRule> rules = state.model().alerts();
    for (ArmState arm : state.arms()) {
      for (FiringAlert alert : arm.firing()) {
        if (rules.stream().noneMatch(rule -> rule.name().equals(alert.name()))) {
          resolveGone(state, arm, alert, now);
        }
      }
      if (!rules.isEmpty() && state.model().learnsPrior()) {
        // No alert may fire before the pool has been learned.
        checkThose(true, state, arm, now);
        arm.markUnjudged();
      } else if (!rules.isEmpty()) {
        check(state, arm, arm.lastJudged(state), now);
      }
    }
  }

  /** Checks an arm's alerts after each of its unjudged steps up to an event time. */
  public void judge(KeyState state, ArmState arm, long upTo, long now) {
    Unjudged unjudged = arm.unjudged();
    boolean onlyMoved = unjudged != null && !unjudged.hasSteps();
    arm.playBack(state, upTo, moment -> check(state, arm, moment, now));
    // Time or the pool can fire an alert, but only new trials resolve one.
    if (onlyMoved) {
      checkThose(false, state, arm, now);
    }
  }

  private void checkThose(boolean firing, KeyState state, ArmState arm, long now) {
    state.model().alerts().stream()
        .filter(rule -> (arm.firing(rule.name()) != null) == firing)
        .toList()
        .forEach(rule -> check(state, arm, rule, arm.lastJudged(state), now));
  }

  private void check(KeyState state, ArmState arm, Unjudged.Moment moment, long now) {
    state.model().alerts().forEach(rule -> check(state, arm, rule, moment, now));
  }

  private void check(
      KeyState state, ArmState arm, AlertRule rule, Unjudged.Moment moment, long now) {
    Grid grid = state.model().grid();
    Belief belief = moment.belief();
    FiringAlert alert = arm.firing(rule.name());
    // Other keys' counts alone must not raise an alert for this one.
    if (alert == null
        && state.model().learnsPrior()
        && !rule.isBreachedBy(belief.settled(), grid)) {
      return;
    }
    boolean corrected = alert != null && alert.takeCorrected();
    Posterior posterior =
        AlertScreen.mayChange(rule, alert != null, belief) ? belief.posterior(grid) : null;
    if (posterior == null || !rule.changes(alert != null, rule.probability(posterior))) {
      if (alert != null) {
        alert.restartRecovery();
      }
    } else if (alert == null || hasRecovered(state, rule, alert, belief.settled(), corrected)) {
      Step totals = moment.totals();
      report(
          arm,
          new Alert(
              state.key(),
              ArmState.visible(arm.name()),
              rule.name(),
              alert == null ? Alert.FIRING : Alert.RESOLVED,
              rule.probability(posterior),
              Instant.ofEpochMilli(now),
              Instant.ofEpochMilli(totals.time()),
              totals.successes(),
              totals.trials(),
              posterior.mean(),
              belief.counts()));
    } else if (rule.isBreachedBy(alert.recovery(), grid)) {
      alert.restartRecovery();
    }
  }

  /** Returns true if the alert's probability has fallen because of trials, and not by fading. */
  private static boolean hasRecovered(
      KeyState state, AlertRule rule, FiringAlert alert, Counts inUse, boolean corrected) {
    Grid grid = state.model().grid();
    if (state.model().memory().equals(Memory.ALL)
        || ((corrected || state.hasNewModel()) && rule.isClearedBy(inUse, grid))) {
      return true;
    }
    // When a step begins badly and ends well, only the counts in use show that.
    boolean inUseAreNew = alert.recovery().trials() >= inUse.trials();
    return rule.hasGoodOutcome(alert.takeUnchecked())
        && (rule.isClearedBy(alert.recovery(), grid)
            || (inUseAreNew && rule.isClearedBy(inUse, grid)));
  }

  private void resolveGone(KeyState state, ArmState arm, FiringAlert alert, long now) {
    Step totals = arm.evidence().totals();
    report(
        arm,
        new Alert(
            state.key(),
            ArmState.visible(arm.name()),
            alert.name(),
            Alert.RESOLVED,
            null,
            Instant.ofEpochMilli(now),
            Instant.ofEpochMilli(totals.time()),
            totals.successes(),
            totals.trials(),
            null,
            null));
  }

  private void report(ArmState arm, Alert alert) {
    if (alert.isFiring()) {
      arm.fire(alert.alert());
    } else {
      arm.resolve(alert.alert());
    }
    FiringIndex.note(table, alert);
    changes.accept(alert);
  }
}
