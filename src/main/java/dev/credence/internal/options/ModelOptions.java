package dev.credence.internal.options;

import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.posterior.Goal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that replace a part of every model. */
public final class ModelOptions {
  @Option(
      names = "--goal",
      paramLabel = "GOAL",
      description =
          "max if the highest rate is the best, as with clicks, or min if the lowest is, as with defects (default: the model's goal, or max).")
  private @Nullable Goal goal;

  @Option(
      names = "--control",
      paramLabel = "ARM",
      description = "Give every other arm's lift over this one.")
  private @Nullable String control;

  @Option(
      names = "--prior",
      paramLabel = "PRIOR",
      description =
          "uniform, or learned: sparse keys and arms borrow from the others (default: the model's prior, or uniform).")
  private @Nullable String prior;

  public @Nullable String control() {
    return control;
  }

  public Rules applyTo(Rules stated) {
    Rules rules = stated;
    Goal chosenGoal = goal;
    String chosenControl = control;
    rules = chosenGoal == null ? rules : rules.withArms(arms -> arms.withGoal(chosenGoal));
    // Only some models' keys need have the control, so it is checked against the file.
    rules =
        chosenControl == null
            ? rules
            : rules.withArms(arms ->
                arms.arms().isEmpty() || arms.arms().containsKey(chosenControl)
                    ? arms.withControl(chosenControl)
                    : arms);
    if (prior == null) {
      return rules;
    }
    if (!prior.equalsIgnoreCase("learned") && !prior.equalsIgnoreCase("uniform")) {
      throw new IllegalArgumentException(
          "--prior must be learned or uniform; any other goes in a model of the settings");
    }
    return rules.withPrior(
        prior.equalsIgnoreCase("learned") ? Model.PriorKind.LEARNED : Model.PriorKind.STATED);
  }
}
