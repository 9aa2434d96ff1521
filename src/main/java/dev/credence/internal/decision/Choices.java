package dev.credence.internal.decision;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.model.Policy;
import dev.credence.message.BadInput;
import dev.credence.message.Choice;
import dev.credence.message.Reason;
import dev.credence.message.Weights;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Weighs what a key can choose among. */
public final class Choices {
  private final PosteriorCache posteriorCache;

  public Choices(PosteriorCache posteriorCache) {
    this.posteriorCache = posteriorCache;
  }

  /** Returns the weights record of a key, if it has evidence and something to choose among. */
  public @Nullable Weights weights(KeyState state, Instant time) {
    List<Choice> choices = state.size() == 0 ? List.of() : of(state, null);
    if (choices.isEmpty()) {
      return null;
    }
    String goal = state.model().policy() instanceof Policy.Arms arms ? arms.goal().label() : null;
    return new Weights(state.key(), time, goal, choices);
  }

  /** Weighs the requested arms or, with none, the key's own choices. There may be none. */
  public List<Choice> of(KeyState state, @Nullable List<String> requested) {
    if (state.model().policy() instanceof Policy.Actions actions) {
      if (requested != null) {
        throw new BadInput(
            Reason.BAD_FIELD,
            "this key's model chooses among actions, so a request cannot name arms");
      }
      return byWeight(state, actions);
    }
    Policy.Arms policy = (Policy.Arms) state.model().policy();
    List<String> arms = requested != null ? requested : policy.arms();
    if (arms.isEmpty() && !state.namedArms().isEmpty()) {
      arms = state.namedArms().stream().map(arm -> arm.name()).toList();
    }
    return arms.isEmpty()
        ? List.of()
        : new ThompsonSampling(posteriorCache, state, policy, arms).choices();
  }

  /** P(action) = Σ P(level) · P(action | level). */
  private List<Choice> byWeight(KeyState state, Policy.Actions policy) {
    List<Double> levels = List.of(1.0);
    if (policy.weights().size() > 1) {

      levels =
          List.copyOf(
              requireNonNull(
                      posteriorCache.of(state.model(), state.beliefs().ofAll()).estimate().levels())
                  .values());
    }
    List<Choice> choices = new ArrayList<>();
    for (Policy.Action action : policy.actions()) {
      double probability = 0;
      for (int level = 0; level < levels.size(); level++) {
        probability += levels.get(level) * policy.weights().get(level).probability(choices.size());
      }
      choices.add(
          new Choice(action.name(), Math.min(1, probability), null, null, null, action.value()));
    }
    return List.copyOf(choices);
  }
}
