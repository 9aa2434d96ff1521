package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.learning.LearnedPrior;
import dev.credence.internal.learning.Siblings;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Counts;
import dev.credence.posterior.JumpFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out the beliefs about a key's arms, from its memory, its young trials and its pool. It
 * holds until the key changes.
 */
public final class Beliefs {
  /**
   * A maturing arm is looked at again each time that its newest trials have had this much more of
   * their rewards.
   */
  private static final double REWARDS_BETWEEN_LOOKS = 0.125;

  /** Gives the belief that the counts of one stretch of an arm's past give by themselves. */
  public interface OfSteps {
    Belief between(long start, long end, Counts counts);
  }

  /** An arm's belief under the model's own prior. */
  private record Own(Belief belief, long nextLook) {}

  private final KeyState state;
  private final Model model;
  private final Map<String, Own> own = new HashMap<>(2);

  /** What the other arms say of each arm, and under null of a new one. */
  private @Nullable Map<@Nullable String, LearnedPrior> priors;

  Beliefs(KeyState state) {
    this.state = state;
    model = state.model();
  }

  /** Returns the belief about an arm. One that was never seen has only its prior. */
  Belief of(String name) {
    ArmState arm = state.arm(name);
    return (arm == null ? Belief.of(model.grid(), Counts.NONE, Pending.NONE) : own(arm).belief)
        .with(priorOf(arm));
  }

  /** Returns an arm's settled counts, which do not depend on a learned prior. */
  private Counts settled(ArmState arm) {
    return own(arm).belief.settled();
  }

  /**
   * Returns when the key's young trials have next aged enough to look at it again, or the end of
   * time.
   */
  public long nextLook() {
    return state.arms().stream().mapToLong(arm -> own(arm).nextLook).min().orElse(Long.MAX_VALUE);
  }

  private Own own(ArmState arm) {
    return own.computeIfAbsent(
        arm.name(),
        _ -> {
          Counts inUse = arm.evidence().inUse(state.clock());
          Pending pending = Pending.of(state, List.of(arm), model.memory(), state.clock(), inUse);
          Belief belief =
              isAdaptive()
                  ? AdaptiveMemory.belief(state, arm, pending)
                  : Belief.of(model.grid(), inUse, pending);
          return new Own(
              belief,
              pending.isEmpty()
                  ? Long.MAX_VALUE
                  : pending.timeOfNext(
                      REWARDS_BETWEEN_LOOKS, requireNonNull(state.pool().delays())));
        });
  }

  /** Returns what the posterior of all the key's evidence rests on, as if it had no arms. */
  public Belief ofAll() {
    List<ArmState> arms = state.arms();
    if (arms.size() == 1) {
      return of(arms.getFirst().name());
    }
    Counts inUse =
        arms.stream()
            .map(arm -> arm.evidence().inUse(state.clock()))
            .reduce(Counts.NONE, Counts::plus);
    Pending pending = Pending.of(state, arms, model.memory(), state.clock(), inUse);
    return (!arms.isEmpty() && isAdaptive()
            ? AdaptiveMemory.beliefOfAll(state, pending)
            : Belief.of(model.grid(), inUse, pending))
        .with(state.modelsPrior());
  }

  /**
   * Returns the belief about an arm as it was when it had only some of its evidence, with the
   * filter of an adaptive memory.
   */
  Belief earlier(ArmState arm, Evidence seen, Pending pending, @Nullable JumpFilter filter) {
    return (filter != null
            ? Belief.of(filter, pending)
            : Belief.of(model.grid(), seen.inUse(seen.newest()), pending))
        .with(priorOf(arm));
  }

  public OfSteps ofSteps(ArmState arm) {
    Step totals = arm.evidence().totals();
    Pending pending = Pending.of(state, List.of(arm), Memory.ALL, state.clock(), totals.counts());
    LearnedPrior prior = priorOf(arm);
    return (start, end, counts) ->
        Belief.of(model.grid(), counts, pending.between(Math.max(start, 0) - 1, end - 1))
            .with(prior);
  }

  private LearnedPrior priorOf(@Nullable ArmState arm) {
    if (!model.learnsPrior() || state.size() == (arm == null ? 0 : 1)) {
      return state.modelsPrior();
    }
    if (priors == null) {
      Siblings siblings = state.pool().siblings(state.arms().stream().map(this::settled));
      priors = new HashMap<>();
      priors.put(null, siblings.priorOf(Counts.NONE));
      for (ArmState each : state.arms()) {
        priors.put(each.name(), siblings.priorOf(settled(each)));
      }
    }
    return requireNonNull(priors.get(arm == null ? null : arm.name()));
  }

  private boolean isAdaptive() {
    return model.memory() instanceof Memory.Adaptive;
  }
}
