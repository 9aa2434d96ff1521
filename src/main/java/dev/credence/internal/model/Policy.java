package dev.credence.internal.model;

import dev.credence.posterior.Goal;
import dev.credence.probability.Discrete;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a key's choices are weighted. */
public sealed interface Policy {
  /**
   * Thompson sampling.
   *
   * @param explore the share of decisions that is spread evenly over the arms
   * @param arms in name order; if empty, the arms that have been seen
   * @param limitsNewArms whether an arm with few trials gets at most an even share
   */
  record Arms(Goal goal, double explore, List<String> arms, boolean limitsNewArms)
      implements Policy {}

  /**
   * A weighted choice.
   *
   * @param weights a distribution over the actions for each level, or a single one for all levels
   */
  record Actions(List<Action> actions, List<Discrete> weights) implements Policy {}

  /** Something to do, with any JSON value for whoever does it. */
  record Action(String name, @Nullable String value) {}
}
