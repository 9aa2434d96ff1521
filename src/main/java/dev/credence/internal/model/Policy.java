package dev.credence.internal.model;

import dev.credence.message.BadInput;
import dev.credence.posterior.Goal;
import dev.credence.probability.Discrete;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** How a key's choices are weighted. */
public sealed interface Policy {
  /**
   * Thompson sampling.
   *
   * @param explore the share of decisions that is spread evenly over the arms
   * @param arms in name order; if empty, the arms that have been seen
   * @param limitsNewArms whether an arm with few trials gets at most an even share
   * @param control the arm that the others' lifts are measured against
   * @param tolerance the share of its value that a winner may be expected to lose
   */
  record Arms(
      Goal goal,
      double explore,
      SortedMap<String, ArmTerms> arms,
      boolean limitsNewArms,
      @Nullable String control,
      double tolerance)
      implements Policy {
    public Arms withGoal(Goal other) {
      return new Arms(other, explore, arms, limitsNewArms, control, tolerance);
    }

    /**
     * Throws {@link IllegalArgumentException} if the arms are listed, and this is not one of them.
     */
    public Arms withControl(String other) {
      if (!arms.isEmpty() && !arms.containsKey(other)) {
        throw new IllegalArgumentException(
            "the control " + BadInput.quote(other) + " is not one of the model's arms");
      }
      return new Arms(goal, explore, arms, limitsNewArms, other, tolerance);
    }

    Arms withNoLimitOnNewArms() {
      return new Arms(goal, explore, arms, false, control, tolerance);
    }
  }

  /**
   * A weighted choice.
   *
   * @param weights a distribution over the actions for each level, or a single one for all levels
   */
  record Actions(List<Action> actions, List<Discrete> weights) implements Policy {}

  /** Something to do, with any JSON value for whoever does it. */
  record Action(String name, @Nullable String value) {}
}
