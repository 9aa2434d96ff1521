package dev.credence.internal.decision;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.Policy;
import dev.credence.message.BadInput;
import dev.credence.message.Choice;
import dev.credence.message.Reason;
import dev.credence.message.Weights;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Weighs what a key can choose among. */
public final class Choices {
  private final Estimator estimator;

  public Choices(Estimator estimator) {
    this.estimator = estimator;
  }

  /** Returns the weights record of a key, if it has evidence and something to choose among. */
  public @Nullable Weights weights(KeyState state, Instant time) {
    if (state.size() == 0) {
      return null;
    }
    if (!(state.model().policy() instanceof Policy.Arms policy)) {
      return new Weights(state.key(), time, null, of(state, null, Set.of()).first, null);
    }
    List<String> arms =
        state.namedArms().isEmpty() && policy.arms().isEmpty()
            ? List.of()
            : new Lineup(state).names();
    if (arms.isEmpty()) {
      return null;
    }
    ThompsonSampling sampling = new ThompsonSampling(estimator, state, policy, arms);
    return new Weights(
        state.key(),
        time,
        policy.goal().label(),
        sampling.withLifts(sampling.choices()),
        sampling.winner());
  }

  /**
   * Gives a later slot's choices from the names that are taken, and holds about this much of the
   * heap.
   */
  record LaterSlots(Function<Set<String>, List<Choice>> choices, int bytes) {}

  record Weighed(List<Choice> first, LaterSlots later) {}

  /** Weighs the requested arms or, with none, the key's own choices, with some left out. */
  Weighed of(KeyState state, @Nullable List<String> requested, Set<String> leftOut) {
    if (state.model().policy() instanceof Policy.Actions actions) {
      if (requested != null) {
        throw new BadInput(
            Reason.BAD_FIELD,
            "this key's model chooses among actions, so a request cannot name arms");
      }
      List<Choice> all = byWeight(state, actions);
      List<Choice> first = leftOut.isEmpty() ? all : without(all, leftOut);
      return new Weighed(first, new LaterSlots(taken -> without(first, taken), 0));
    }
    List<String> arms = requested != null ? requested : new Lineup(state).names();
    if (arms.isEmpty()) {
      throw new BadInput(
          Reason.NO_CHOICES,
          "the key %s has no arms yet: name them in the request's arms or the model's decisions.arms"
              .formatted(BadInput.quote(state.key())));
    }
    ThompsonSampling sampling =
        new ThompsonSampling(
            estimator,
            state,
            (Policy.Arms) state.model().policy(),
            arms.stream().filter(arm -> !leftOut.contains(arm)).toList());
    return new Weighed(
        sampling.choices(),
        new LaterSlots(sampling.allocation()::choices, sampling.allocation().bytes()));
  }

  private static List<Choice> without(List<Choice> actions, Set<String> leftOut) {
    List<Choice> left =
        actions.stream().filter(action -> !leftOut.contains(action.choice())).toList();
    double total =
        Math.max(Double.MIN_NORMAL, left.stream().mapToDouble(Choice::probability).sum());
    return left.stream()
        .map(action ->
            new Choice(
                action.choice(),
                Math.min(1, action.probability() / total),
                null,
                null,
                null,
                action.value()))
        .toList();
  }

  /** P(action) = Σ P(level) · P(action | level). */
  private List<Choice> byWeight(KeyState state, Policy.Actions policy) {
    List<Double> levels = List.of(1.0);
    if (policy.weights().size() > 1) {

      levels =
          List.copyOf(
              requireNonNull(
                      estimator.of(state.model(), state.beliefs().ofAll()).estimate().levels())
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
