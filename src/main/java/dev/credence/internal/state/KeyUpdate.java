package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.attribution.ForgottenKeys;
import dev.credence.internal.decision.Lineup;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Evidence;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.ForgetNotice;
import dev.credence.internal.output.Rejects;
import dev.credence.internal.timeline.Step;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import java.util.function.Consumer;

/** What each kind of change does to one key. */
record KeyUpdate(KeyState state, ForgottenKeys forgotten, Consumer<Reject> rejects, long now) {
  void apply(Change change) {
    switch (change) {
      case Change.Delta delta -> add(delta);
      case Change.Deletion deletion -> delete(deletion);
      case Change.Setting setting -> set(setting);
    }
  }

  private void add(Change.Delta delta) {
    ArmState arm = state.arm(delta.arm());
    if (arm == null) {
      if (delta.delays() != null
          && !delta.delays().isEmpty()
          && delta.evidence().trials() == 0
          && delta.evidence().successes() > 0) {
        return; // These are rewards for trials that were rejected.
      }
      if (!delta.arm().isEmpty() && state.namedArms().size() >= Limits.ARMS) {
        reject(
            Reason.TOO_MANY_ARMS,
            "the key already has the limit of " + Limits.ARMS + " arms",
            delta);
        return;
      }
      arm = new ArmState(delta.arm(), new Evidence(state.model().memory()));
      state.add(arm);
    }
    if (Math.abs(arm.evidence().trials() + delta.evidence().trials()) > Limits.TRIALS) {
      reject(Reason.BAD_COUNT, "the total would pass the limit of 2^53 trials", delta);
    } else {
      state.count(
          arm, delta.evidence(), delta.delays() == null ? null : delta.delays().size(), now);
    }
  }

  private void set(Change.Setting setting) {
    try {
      new Lineup(state).set(setting.arm(), setting.settings(), now);
    } catch (BadInput bad) {
      rejects.accept(
          Rejects.of(
              bad.reason(),
              requireNonNull(bad.getMessage()),
              null,
              setting.settings().toChange(setting.key(), setting.arm())));
    }
  }

  private void delete(Change.Deletion deletion) {
    for (ArmState arm : state.arms()) {
      if (deletion.arm() == null || deletion.arm().equals(arm.name())) {
        state.delete(arm);
      }
    }
    if (deletion.readOrder() > Change.FENCED) {
      forgotten.add(new ForgetNotice(state.key(), deletion.arm(), 0), deletion.readOrder(), now);
    }
  }

  private void reject(Reason reason, String message, Change.Delta delta) {
    Evidence counts = delta.evidence();
    long sign = counts.trials() < 0 ? -1 : 1;
    Step size = new Step(0, sign * counts.successes(), sign * counts.trials()).bounded();
    Observation seen =
        new Observation(
            delta.key(),
            ArmState.visible(delta.arm()),
            size.successes(),
            size.trials(),
            null,
            null);
    rejects.accept(Rejects.of(reason, message, null, sign < 0 ? seen.retracted() : seen));
  }
}
