package dev.credence.internal.settings;

import dev.credence.internal.model.AlertRule;
import dev.credence.internal.model.KeyPattern;
import dev.credence.internal.model.Level;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.StableHash;
import dev.credence.posterior.Grid;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads {@code models}, and refuses the ones that would mislead. */
final class ModelReader {
  private static final int MOST_LEVELS = 100;
  private static final int MOST_ALERTS = 100;
  private static final Duration USUAL_CHANGE_EVERY = Duration.ofDays(30);

  /**
   * Raise this when the same settings give other output, so that quiet keys are published again.
   */
  private static final int OUTPUT_REVISION = 1;

  private ModelReader() {}

  /** Returns the models in order, and last the default one for all other keys. */
  static List<Model> read(Setting list, boolean publishGrid) {
    List<Model> models = new ArrayList<>();
    for (Setting item : list.items()) {
      item.allow(
          "match",
          "grid",
          "prior",
          "memory",
          "expireAfter",
          "credibleMass",
          "inspection",
          "levels",
          "alerts",
          "decisions");
      Setting match = item.get("match");
      String pattern = match.check(() -> Limits.checkKey(match.text()));
      for (Model earlier : models) {
        if (earlier.pattern().matches(pattern)) {
          throw match.bad(
              "no key can get here, since "
                  + BadInput.quote(earlier.name())
                  + " comes first; move this model above it");
        }
      }
      models.add(model(item, pattern, pattern, publishGrid));
    }
    models.add(
        model(Setting.root(new StringReader("{}"), "", Map.of()), "default", "*", publishGrid));
    return List.copyOf(models);
  }

  private static Model model(Setting model, String name, String pattern, boolean publishGrid) {
    Grid grid = GridReader.read(model);
    List<Level> levels = levels(model.get("levels"));
    Setting decisions =
        model
            .get("decisions")
            .allow("goal", "explore", "arms", "control", "tolerance", "actions", "onUpdate");
    return new Model(
        name,
        new KeyPattern(pattern),
        grid,
        GridReader.priorKind(model),
        grid.priorStrength(),
        model.get("memory").optional(given -> memory(given, grid)).orElse(Memory.ALL),
        model
            .get("expireAfter")
            .optional(
                limit -> limit.text().equals("never") ? Duration.ZERO : Values.duration(limit))
            .filter(limit -> !limit.isZero())
            .orElse(null),
        model.get("credibleMass").optional(mass -> Values.between(mass, 0, 1)).orElse(0.95),
        levels,
        alerts(model, grid),
        PolicyReader.read(model, grid, levels),
        decisions.get("onUpdate").optional(Values::flag).orElse(false),
        // Printing JSON loads much of Jackson, which a short command with no settings can do
        // without.
        StableHash.of(
            2 * OUTPUT_REVISION + (publishGrid ? 1 : 0),
            model.entries().isEmpty() ? "{}" : Values.json(model).toString()));
  }

  private static Memory memory(Setting memory, Grid grid) {
    if (!memory.isMap() && memory.text().equalsIgnoreCase("all")) {
      return Memory.ALL;
    }
    if (!memory.isMap() && memory.text().equalsIgnoreCase("adaptive")) {
      return Memory.adaptive(grid, USUAL_CHANGE_EVERY);
    }
    if (!memory.isMap()
        || memory.allow("changeEvery", "halfLife", "window").entries().size() != 1) {
      throw memory.bad(
          "this must be one of all, adaptive, {changeEvery: 30d}, {halfLife: 6h} and {window: 24h}");
    }
    if (memory.get("changeEvery").isSet()) {
      return Memory.adaptive(grid, Values.duration(memory.get("changeEvery")));
    }
    return memory.get("halfLife").isSet()
        ? new Memory.HalfLife(Values.duration(memory.get("halfLife")))
        : new Memory.Window(Values.duration(memory.get("window")));
  }

  private static List<Level> levels(Setting list) {
    List<String> names =
        Values.names(list, MOST_LEVELS, level -> level.allow("name", "upTo").get("name"));
    List<Level> levels = new ArrayList<>();
    for (Setting level : list.items()) {
      Setting bound = level.get("upTo");
      boolean last = levels.size() == names.size() - 1;
      double upTo = last && !bound.isSet() ? 1 : Values.probability(bound);
      if (last && upTo < 1) {
        throw bound.bad(
            "the last level takes all higher rates; remove this, or add a level such as {name: high}");
      }
      if (!levels.isEmpty() && upTo <= levels.getLast().upTo()) {
        throw bound.bad("each level must reach higher than the one before it");
      }
      levels.add(new Level(names.get(levels.size()), upTo));
    }
    return List.copyOf(levels);
  }

  private static List<AlertRule> alerts(Setting model, Grid grid) {
    Setting list = model.get("alerts");
    List<String> names =
        Values.names(
            list,
            MOST_ALERTS,
            alert -> alert.allow("name", "above", "below", "confidence").get("name"));
    List<AlertRule> rules = new ArrayList<>();
    for (Setting alert : list.items()) {
      boolean above = alert.get("above").isSet();
      if (above == alert.get("below").isSet()) {
        throw alert.bad("an alert needs either above or below, such as:\n  above: 0.02");
      }
      double confidence =
          alert
              .get("confidence")
              .optional(given -> Values.between(given, AlertRule.RESOLVES_UNDER, 1))
              .orElse(0.99);
      AlertRule rule =
          new AlertRule(
              names.get(rules.size()),
              above,
              Values.probability(alert.get(above ? "above" : "below")),
              confidence);
      if (GridReader.priorKind(model) != Model.PriorKind.LEARNED) {
        checkAgainstPrior(alert, rule, grid);
      }
      rules.add(rule);
    }
    if (!rules.isEmpty() && !model.get("memory").isSet()) {
      throw list.bad(
          "alerts need an explicit memory, because a long good history hides a change for a long time."
              + " Add to the model (or memory: all, if that is meant):\n  memory: adaptive");
    }
    return List.copyOf(rules);
  }

  private static void checkAgainstPrior(Setting alert, AlertRule rule, Grid grid) {
    double probability = rule.probability(grid.posterior(0, 0));
    // The slack is for a prior that is exactly even, such as a uniform one with a limit of 0.5.
    if (probability >= AlertRule.RESOLVES_UNDER - 1e-6) {
      double healthy =
          rule.above() ? rule.limit() / 2 : Math.min(2 * rule.limit(), (1 + rule.limit()) / 2);
      double strength = 2 / Math.max(1e-9, Math.min(healthy, 1 - healthy));
      throw alert.bad(
          String.format(
              Locale.ROOT,
              "the prior alone gives this condition %.0f%%, so the alert would fire on next to no evidence."
                  + " Give the model a prior that says what is normal, such as:\n  prior: {mean: %s, strength: %d}",
              100 * probability,
              BigDecimal.valueOf(healthy)
                  .round(MathContext.DECIMAL32)
                  .stripTrailingZeros()
                  .toPlainString(),
              Math.round(strength)));
    }
  }
}
