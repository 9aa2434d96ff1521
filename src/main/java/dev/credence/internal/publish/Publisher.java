package dev.credence.internal.publish;

import dev.credence.internal.decision.Choices;
import dev.credence.internal.decision.Decider;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.output.Outputs;
import dev.credence.message.Weights;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns a changed key into its tombstones, snapshots and weights. */
public final class Publisher {
  private final PosteriorCache posteriorCache;
  private final Choices choices;
  private final Decider decider;

  private final Outputs outputs;

  /** The decider draws for models with {@code onUpdate}. */
  public Publisher(PosteriorCache posteriorCache, Decider decider, Outputs outputs) {
    this.posteriorCache = posteriorCache;
    this.decider = decider;
    this.outputs = outputs;
    choices = new Choices(posteriorCache);
  }

  public void publish(KeyState state, long now) {
    Instant time = Instant.ofEpochMilli(now);

    state
        .deleted()
        .forEach(arm -> outputs.snapshot(state.key(), ArmState.visible(arm.name()), null));
    boolean anyChange = !state.deleted().isEmpty();
    for (ArmState arm : state.arms()) {
      if (arm.isChanged()) {
        outputs.snapshot(
            state.key(), ArmState.visible(arm.name()), posteriorCache.snapshot(state, arm, time));
        anyChange = true;
      }
    }
    if (anyChange) {

      publishWeights(state, choices.weights(state, time), now);
    }
  }

  private void publishWeights(KeyState state, @Nullable Weights weights, long now) {
    if (weights != null || state.hasPublishedWeights()) {
      outputs.weights(state.key(), weights);
    }
    state.markPublished(now, weights != null);
    if (weights != null && state.model().onUpdate()) {
      outputs.decision(decider.decideOnUpdate(weights, now), new byte[0]);
    }
  }
}
