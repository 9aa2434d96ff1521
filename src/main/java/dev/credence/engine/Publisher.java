package dev.credence.engine;

import dev.credence.message.Weights;
import dev.credence.model.Rules;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a changed key into its tombstones, snapshots, alerts and weights. */
final class Publisher {
  private final Beliefs beliefs;
  private final Choices choices;
  private final Decider decider;
  private final Alerts alerts;
  private final Outputs outputs;

  Publisher(Rules rules, Table table, Outputs outputs) {
    this.outputs = outputs;
    beliefs = new Beliefs(rules.publishGrid());
    choices = new Choices(beliefs);
    decider = new Decider(rules, choices);
    alerts = new Alerts(table, outputs::alert);
  }

  Decider decider() {
    return decider;
  }

  void publish(KeyState state, long now) {
    Instant time = Instant.ofEpochMilli(now);
    checkAlerts(state, state.arms(), now);
    state.erased.forEach(arm -> outputs.snapshot(state.key, ArmState.visible(arm.name), null));
    boolean anyChange = !state.erased.isEmpty();
    for (ArmState arm : state.arms()) {
      if (arm.changed) {
        outputs.snapshot(state.key, ArmState.visible(arm.name), beliefs.snapshot(state, arm, time));
        anyChange = true;
      }
    }
    if (anyChange) {
      state.publishedAt = now;
      publishWeights(state, choices.weights(state, time), now);
    }
  }

  /** Checks the alerts of those of the given arms that have changed, and of any that are gone. */
  void checkAlerts(KeyState state, List<ArmState> arms, long time) {
    state.erased.forEach(arm -> alerts.resolveAll(state.key, arm, time));
    for (ArmState arm : arms) {
      if (arm.changed) {
        alerts.check(state, arm, beliefs, time);
      }
    }
  }

  private void publishWeights(KeyState state, @Nullable Weights weights, long now) {
    if (weights != null || state.weightsPublished) {
      outputs.weights(state.key, weights);
    }
    state.weightsPublished = weights != null;
    if (weights != null && state.model.onUpdate()) {
      outputs.decision(decider.decideOnUpdate(weights, now), new byte[0]);
    }
  }
}
