package dev.credence.engine;

import dev.credence.message.Alert;
import dev.credence.model.AlertRule;
import dev.credence.posterior.Posterior;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports each change in an alert's state once, and keeps an index of those that are firing. */
final class Alerts {

  private final Table table;
  private final Consumer<Alert> changes;

  Alerts(Table table, Consumer<Alert> changes) {
    this.table = table;
    this.changes = changes;
  }

  void check(KeyState state, ArmState arm, Beliefs beliefs, long time) {
    List<AlertRule> rules = state.model.alerts();
    for (String name : arm.firing) {
      if (rules.stream().noneMatch(rule -> rule.name().equals(name))) {
        resolve(state.key, arm, name, null, time);
      }
    }
    if (!rules.isEmpty()) {
      Posterior posterior = beliefs.of(state.model, arm.evidence.inUse(state.clock)).posterior();
      rules.forEach(rule -> check(state.key, arm, rule, rule.probability(posterior), time));
    }
  }

  private void check(String key, ArmState arm, AlertRule rule, double probability, long time) {
    boolean firing = arm.firing.contains(rule.name());
    if (!rule.changes(firing, probability)) {
      return;
    }
    if (firing) {
      resolve(key, arm, rule.name(), probability, time);
    } else {
      fire(key, arm, rule.name(), probability, time);
    }
  }

  void resolveAll(String key, ArmState arm, long time) {
    arm.firing.forEach(name -> resolve(key, arm, name, null, time));
  }

  private void fire(String key, ArmState arm, String name, double probability, long time) {
    arm.firing = Stream.concat(arm.firing.stream(), Stream.of(name)).toList();
    Packer row =
        Packer.versioned().text(key).text(arm.name).text(name).real(probability).number(time);
    table.put(
        Section.FIRING.key(key, arm.name, name),
        row.number(arm.evidence.successes()).number(arm.evidence.trials()).toBytes());
    report(key, arm, name, Alert.FIRING, probability, time);
  }

  private void resolve(
      String key, ArmState arm, String name, @Nullable Double probability, long time) {
    arm.firing = arm.firing.stream().filter(other -> !other.equals(name)).toList();
    table.put(Section.FIRING.key(key, arm.name, name), null);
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
            ArmState.visible(arm.name),
            name,
            state,
            probability,
            Instant.ofEpochMilli(time),
            arm.evidence.successes(),
            arm.evidence.trials()));
  }

  /** Returns alerts that are firing, each as it was when it fired. */
  static List<Alert> firing(Table table, int limit) {
    return Section.scan(table, Section.FIRING.key(), null, limit).stream()
        .map(row -> new Unpacker(row.value()))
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
