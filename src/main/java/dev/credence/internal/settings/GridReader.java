package dev.credence.internal.settings;

import dev.credence.internal.model.Model;
import dev.credence.posterior.Grid;
import dev.credence.posterior.GridPoints;
import dev.credence.posterior.Inspection;
import dev.credence.posterior.Prior;
import dev.credence.probability.Discrete;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/** Reads a model's {@code grid}, {@code prior} and {@code inspection}. */
final class GridReader {
  private GridReader() {}

  static Grid read(Setting model) {
    Prior prior = model.get("prior").optional(GridReader::prior).orElse(new Prior.Uniform());
    Inspection inspection =
        model.get("inspection").optional(GridReader::inspection).orElse(Inspection.PERFECT);
    Setting grid = model.get("grid");
    if (grid.isList() || grid.isMap()) {
      return grid.check(() -> Grid.fixed(points(grid), prior, inspection));
    }
    if (grid.isSet() && !grid.text().equalsIgnoreCase("auto")) {
      throw grid.bad(
          "this must be auto, a list such as [0.1, 0.5, 0.9], or {from: 0, to: 1, points: 101}");
    }
    return model.get("prior").check(() -> Grid.auto(prior, inspection));
  }

  static Model.PriorKind priorKind(Setting model) {
    return model
        .get("prior")
        .optional(
            prior -> isWord(prior, "learned") ? Model.PriorKind.LEARNED : Model.PriorKind.STATED)
        .orElse(Model.PriorKind.DEFAULT);
  }

  private static boolean isWord(Setting setting, String word) {
    return !setting.isMap() && !setting.isList() && setting.text().equalsIgnoreCase(word);
  }

  private static List<BigDecimal> points(Setting grid) {
    if (grid.isList()) {
      return decimals(grid);
    }
    grid.allow("from", "to", "points", "scale");
    BigDecimal from = rate(grid.get("from"));
    BigDecimal to = rate(grid.get("to"));
    int points = (int) Values.whole(grid.get("points"), 2, GridPoints.MAX);
    boolean log =
        grid.get("scale")
            .optional(scale -> Values.oneOf(scale, "linear", "log"))
            .orElse("")
            .equals("log");
    return log ? GridPoints.logarithmic(from, to, points) : GridPoints.linear(from, to, points);
  }

  private static Prior prior(Setting prior) {
    if (isWord(prior, "uniform") || isWord(prior, "learned")) {
      return new Prior.Uniform();
    }
    Set<String> given =
        prior.isMap()
            ? prior.allow("weights", "beta", "mean", "strength").entries().keySet()
            : Set.of();
    if (given.equals(Set.of("weights"))) {
      return prior.check(() -> new Prior.Weighted(Discrete.of(decimals(prior.get("weights")))));
    }
    if (given.equals(Set.of("beta")) && prior.get("beta").items().size() == 2) {
      List<BigDecimal> beta = decimals(prior.get("beta"));
      return prior.check(
          () -> new Prior.Beta(beta.get(0).doubleValue(), beta.get(1).doubleValue()));
    }
    if (given.equals(Set.of("mean", "strength"))) {
      BigDecimal strength = Values.decimal(prior.get("strength"));
      BigDecimal a = rate(prior.get("mean")).multiply(strength);
      return prior.check(() -> new Prior.Beta(a.doubleValue(), strength.subtract(a).doubleValue()));
    }
    throw prior.bad(
        "this must be one of uniform, learned, {weights: [1, 2, 1]}, {beta: [2, 98]} and {mean: 0.02, strength: 100}");
  }

  private static Inspection inspection(Setting inspection) {
    inspection.allow("sensitivity", "specificity");
    BigDecimal sensitivity =
        inspection.get("sensitivity").optional(GridReader::rate).orElse(BigDecimal.ONE);
    BigDecimal specificity =
        inspection.get("specificity").optional(GridReader::rate).orElse(BigDecimal.ONE);
    try {
      return new Inspection(sensitivity, specificity);
    } catch (IllegalArgumentException e) {
      throw inspection.bad(
          e.getMessage()
              + ". Both are shares of right answers, not error rates, as in:\n  inspection: {sensitivity: 0.9, specificity: 0.99}");
    }
  }

  private static BigDecimal rate(Setting setting) {
    Values.probability(setting);
    return Values.decimal(setting);
  }

  private static List<BigDecimal> decimals(Setting list) {
    return list.items().stream().map(Values::decimal).toList();
  }
}
