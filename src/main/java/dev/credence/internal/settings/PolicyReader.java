package dev.credence.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.model.ArmTerms;
import dev.credence.internal.model.Level;
import dev.credence.internal.model.Policy;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.posterior.Goal;
import dev.credence.posterior.Grid;
import dev.credence.probability.Discrete;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a model's {@code decisions}. */
final class PolicyReader {
  private static final double USUAL_TOLERANCE = 0.0025;

  private PolicyReader() {}

  static Policy read(Setting model, Grid grid, List<Level> levels) {
    Setting decisions = model.get("decisions");
    Setting actions = decisions.get("actions");
    if (!actions.isSet()) {
      Policy.Arms arms =
          new Policy.Arms(
              decisions
                  .get("goal")
                  .optional(goal ->
                      Goal.valueOf(Values.oneOf(goal, "max", "min").toUpperCase(Locale.ROOT)))
                  .orElse(Goal.MAX),
              decisions.get("explore").optional(Values::probability).orElse(0.0),
              arms(decisions.get("arms")),
              grid.isContinuous() && !model.get("prior").isSet(),
              null,
              decisions
                  .get("tolerance")
                  .optional(given -> Values.between(given, 0, 1))
                  .orElse(USUAL_TOLERANCE));
      return decisions
          .get("control")
          .optional(control -> control.check(() -> arms.withControl(control.text())))
          .orElse(arms);
    }
    for (String forArms : List.of("goal", "explore", "arms", "control", "tolerance")) {
      if (decisions.get(forArms).isSet()) {
        throw decisions
            .get(forArms)
            .bad("this is for arms, and the model has actions; remove one or the other");
      }
    }
    List<Policy.Action> named = actions(actions);
    if (actions.items().stream().noneMatch(action -> action.get("weight").isMap())) {
      return new Policy.Actions(named, List.of(weights(actions, "", "")));
    }
    if (levels.isEmpty()) {
      throw actions.bad(
          "weights by level need levels. Add to the model:\n  levels: [{name: low, upTo: 0.01}, {name: high}]");
    }
    if (!model.get("prior").isSet()) {
      throw actions.bad(
          "weights by level need an explicit prior, because it decides what is done for a new key."
              + " Add to the model (or prior: uniform, if that is meant):\n  prior: {mean: 0.01, strength: 200}");
    }
    String[] levelNames = levels.stream().map(Level::name).toArray(String[]::new);
    actions.items().stream()
        .map(action -> action.get("weight"))
        .filter(Setting::isMap)
        .forEach(weight -> weight.allow(levelNames));
    return new Policy.Actions(
        named,
        levels.stream()
            .map(level -> weights(actions, level.name(), "at the level " + level.name() + ", "))
            .toList());
  }

  private static SortedMap<String, ArmTerms> arms(Setting list) {
    List<String> names =
        Values.names(
            list,
            Limits.ARMS,
            arm -> arm.isMap() ? arm.allow("name", "payoff", "share").get("name") : arm);
    SortedMap<String, ArmTerms> arms = new TreeMap<>();
    double shares = 0;
    for (Setting arm : list.items()) {
      ArmTerms terms =
          !arm.isMap()
              ? ArmTerms.USUAL
              : new ArmTerms(
                  arm.get("payoff")
                      .optional(
                          payoff -> payoff.check(() -> Limits.checkPayoff(Values.number(payoff))))
                      .orElse(1.0),
                  arm.get("share").optional(Values::probability).orElse(null),
                  false);
      String name = names.get(arms.size());
      shares += requireNonNullElse(terms.share(), 0.0);
      if (ArmTerms.exceedsAll(shares)) {
        throw arm.get("share")
            .bad("with that of " + BadInput.quote(name) + ", the shares add up to more than 1");
      }
      arms.put(name, terms);
    }
    return Collections.unmodifiableSortedMap(arms);
  }

  private static List<Policy.Action> actions(Setting list) {
    List<String> names =
        Values.names(
            list, Limits.ARMS, action -> action.allow("name", "weight", "value").get("name"));
    List<Policy.Action> actions = new ArrayList<>();
    int valueBytes = 0;
    for (Setting action : list.items()) {
      String value =
          action.get("value").optional(given -> Values.json(given).toString()).orElse(null);
      valueBytes += value == null ? 0 : value.getBytes(UTF_8).length;
      if (valueBytes > Limits.ATTACHED_BYTES) {
        throw action
            .get("value")
            .bad(
                "the actions' values together pass the limit of "
                    + Limits.ATTACHED_BYTES
                    + " bytes");
      }
      actions.add(new Policy.Action(names.get(actions.size()), value));
    }
    return List.copyOf(actions);
  }

  /** A plain weight holds at every level, and a level that is left out has none. */
  private static Discrete weights(Setting actions, String level, String context) {
    boolean anyGiven = actions.items().stream().anyMatch(action -> action.get("weight").isSet());
    List<BigDecimal> weights = new ArrayList<>();
    for (Setting action : actions.items()) {
      Setting weight = action.get("weight");
      if (anyGiven && !weight.isSet()) {
        throw weight.bad("other actions have weights, so this one needs one too");
      }
      weights.add(
          (weight.isMap() ? weight.get(level) : weight)
              .optional(Values::decimal)
              .orElse(anyGiven ? BigDecimal.ZERO : BigDecimal.ONE));
    }
    try {
      return Discrete.of(weights);
    } catch (IllegalArgumentException e) {
      throw actions.bad(context + e.getMessage());
    }
  }
}
