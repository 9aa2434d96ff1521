package dev.credence.internal.publish;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.FiringAlert;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.model.AlertRule;
import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Posterior;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports each change in an alert's state once, and keeps an index of those that are firing. */
public final class Alerts {

  private final Table table;
  private final Consumer<Alert> changes;

  Alerts(Table table, Consumer<Alert> changes) {
    this.table = table;
    this.changes = changes;
  }

  void check(KeyState state, ArmState arm, PosteriorCache posteriorCache, long time) {
    List<AlertRule> rules = state.model().alerts();
    for (FiringAlert alert : arm.firing()) {
      if (rules.stream().noneMatch(rule -> rule.name().equals(alert.name()))) {
        resolve(state.key(), arm, alert.name(), null, time);
      }
    }
    if (!rules.isEmpty()) {
      Posterior posterior =
          posteriorCache.of(state.model(), arm.evidence().inUse(state.clock())).posterior();
      rules.forEach(rule -> check(state, arm, rule, rule.probability(posterior), time));
    }
  }

  private void check(KeyState state, ArmState arm, AlertRule rule, double probability, long time) {
    FiringAlert alert = arm.firing(rule.name());
    boolean changes = rule.changes(alert != null, probability);
    if (alert == null) {
      if (changes) {
        fire(state.key(), arm, rule.name(), probability, time);
      }
    } else if (changes && hasRecovered(state, arm, rule, alert)) {
      resolve(state.key(), arm, rule.name(), probability, time);
    } else if (!changes || rule.isBreachedBy(alert.recovery(), state.model().grid())) {
      alert.restartRecovery();
    }
  }

  /** Returns true if the alert's probability has fallen because of trials, and not by fading. */
  private static boolean hasRecovered(
      KeyState state, ArmState arm, AlertRule rule, FiringAlert alert) {
    Grid grid = state.model().grid();
    Counts inUse = arm.evidence().inUse(state.clock());
    if (state.model().memory().equals(Memory.ALL)
        || (state.hasNewModel() && rule.isClearedBy(inUse, grid))) {
      return true;
    }
    // When a backlog begins badly and ends well, only the counts in use show that.
    boolean inUseAreNew = alert.recovery().trials() >= inUse.trials();
    return rule.hasGoodOutcome(alert.takeUnchecked())
        && (rule.isClearedBy(alert.recovery(), grid)
            || (inUseAreNew && rule.isClearedBy(inUse, grid)));
  }

  void resolveAll(String key, ArmState arm, long time) {
    arm.firing().forEach(alert -> resolve(key, arm, alert.name(), null, time));
  }

  private void fire(String key, ArmState arm, String name, double probability, long time) {
    arm.fire(name);
    Packer row =
        Packer.of(Format.FIRING_ALERT)
            .text(key)
            .text(arm.name())
            .text(name)
            .real(probability)
            .number(time);
    table.put(
        Section.FIRING.key(key, arm.name(), name),
        row.number(arm.evidence().successes()).number(arm.evidence().trials()).toBytes());
    report(key, arm, name, Alert.FIRING, probability, time);
  }

  private void resolve(
      String key, ArmState arm, String name, @Nullable Double probability, long time) {
    arm.resolve(name);
    table.put(Section.FIRING.key(key, arm.name(), name), null);
    report(key, arm, name, Alert.RESOLVED, probability, time);
  }

  private void report(
      String key,
      ArmState arm,
      String name,
      String state,
      @Nullable Double probability,
      long time) {
    changes.accept(
        new Alert(
            key,
            ArmState.visible(arm.name()),
            name,
            state,
            probability,
            Instant.ofEpochMilli(time),
            arm.evidence().successes(),
            arm.evidence().trials()));
  }

  /** Returns alerts that are firing, each as it was when it fired. */
  public static List<Alert> firing(Table table, int limit) {
    return Section.scan(table, Section.FIRING.key(), null, limit).stream()
        .map(row -> new Unpacker(Format.FIRING_ALERT, row.value()))
        .map(
            in ->
                new Alert(
                    in.text(),
                    in.optionalText(),
                    in.text(),
                    Alert.FIRING,
                    in.real(),
                    Instant.ofEpochMilli(in.number()),
                    in.number(),
                    in.number()))
        .toList();
  }
}
