package dev.credence.internal.publish;

import dev.credence.internal.decision.Choices;
import dev.credence.internal.decision.Decider;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.output.Outputs;
import dev.credence.message.Estimate;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a changed key into its tombstones, snapshots and weights. */
public final class Publisher {
  private final Estimator estimator;
  private final Choices choices;
  private final Decider decider;

  private final Outputs outputs;
  private final @Nullable RankIndex ranking;

  /** The decider draws for models with {@code onUpdate}. */
  public Publisher(
      Estimator estimator, Decider decider, Outputs outputs, @Nullable RankIndex ranking) {
    this.ranking = ranking;
    this.estimator = estimator;
    this.decider = decider;
    this.outputs = outputs;
    choices = new Choices(estimator);
  }

  /**
   * Publishes the arms that have changed, and those that their siblings, the pool or time have
   * moved. Returns the latter.
   */
  public List<ArmState> publish(KeyState state, long now) {
    Instant time = Instant.ofEpochMilli(now);
    for (ArmState arm : state.deleted()) {
      outputs.snapshot(state.key(), ArmState.visible(arm.name()), null);
      rank(state, arm, null);
    }
    boolean anyChange = !state.deleted().isEmpty();
    List<ArmState> moved = new ArrayList<>(0);
    for (ArmState arm : state.arms()) {
      if (arm.isChanged() || state.model().learnsPrior() || arm.canMature(state.pool())) {
        Belief belief = state.belief(arm.name());
        Snapshot snapshot = estimator.snapshot(state, arm, belief, time);
        rank(state, arm, snapshot.estimate());
        if (!arm.isChanged() && arm.hasMoved(belief, snapshot.estimate())) {
          arm.markChanged();
          moved.add(arm);
        }
        if (arm.isChanged()) {
          outputs.snapshot(state.key(), ArmState.visible(arm.name()), snapshot);
          arm.markPublished(state.model(), belief, snapshot.estimate());
          anyChange = true;
        }
      }
    }
    if (anyChange) {
      publishWeights(state, choices.weights(state, time), now);
    }
    return moved;
  }

  /** Puts a key's arms in the ranking, and publishes nothing. */
  public void rank(KeyState state) {
    state
        .arms()
        .forEach(arm ->
            rank(state, arm, estimator.of(state.model(), state.belief(arm.name())).estimate()));
  }

  private void rank(KeyState state, ArmState arm, @Nullable Estimate estimate) {
    if (ranking != null) {
      ranking.put(state.key(), arm.name(), estimate == null ? null : estimate.credibleInterval());
    }
  }

  private void publishWeights(KeyState state, @Nullable Weights weights, long now) {
    if (weights != null || state.hasPublishedWeights()) {
      outputs.weights(state.key(), weights);
    }
    state.markPublished(now, weights != null);
    if (weights != null && state.model().onUpdate() && Decider.canChoose(weights.choices())) {
      outputs.decision(decider.decideOnUpdate(weights, now), new byte[0]);
    }
  }
}
