package dev.credence.config;

import dev.credence.internal.settings.SettingsTree;
import dev.credence.posterior.Goal;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Describes one model to {@link SettingsBuilder#model}. Each method sets the YAML setting that it
 * names.
 */
public final class ModelBuilder {
  private final SettingsTree tree;
  private final Map<String, SettingsTree> actions = new HashMap<>();
  private final Map<String, Map<String, Object>> arms = new LinkedHashMap<>();

  ModelBuilder(SettingsTree tree) {
    this.tree = tree;
  }

  /** Sets {@code grid}: the rate is exactly one of these points. */
  public ModelBuilder grid(double... points) {
    tree.set("grid", Arrays.stream(points).boxed().toList());
    return this;
  }

  /** Sets {@code grid} to evenly spaced points. */
  public ModelBuilder linearGrid(double from, double to, int points) {
    tree.set("grid", Map.of("from", from, "to", to, "points", points));
    return this;
  }

  /** Sets {@code grid} to points whose logarithms are evenly spaced. */
  public ModelBuilder logGrid(double from, double to, int points) {
    tree.set("grid", Map.of("from", from, "to", to, "points", points, "scale", "log"));
    return this;
  }

  /** Sets {@code prior}: as if {@code strength} trials had been seen at the rate {@code mean}. */
  public ModelBuilder prior(double mean, double strength) {
    tree.set("prior", Map.of("mean", mean, "strength", strength));
    return this;
  }

  /** Sets {@code prior} to the Beta distribution with these parameters. */
  public ModelBuilder betaPrior(double a, double b) {
    tree.set("prior", Map.of("beta", List.of(a, b)));
    return this;
  }

  /** Sets {@code prior} to one weight for each point of a fixed grid. */
  public ModelBuilder priorWeights(double... weights) {
    tree.set("prior", Map.of("weights", Arrays.stream(weights).boxed().toList()));
    return this;
  }

  /** States that the {@code prior} is uniform, so that new arms are not held to an even share. */
  public ModelBuilder uniformPrior() {
    tree.set("prior", "uniform");
    return this;
  }

  /**
   * Sets {@code prior: learned}: keys borrow from each other, and arms from their siblings, as far
   * as the counts show them to be alike.
   */
  public ModelBuilder learnedPrior() {
    tree.set("prior", "learned");
    return this;
  }

  /**
   * Sets {@code memory: adaptive}: evidence counts until the rate jumps, which is found from the
   * counts.
   */
  public ModelBuilder adaptive() {
    tree.set("memory", "adaptive");
    return this;
  }

  /** Sets an adaptive {@code memory} that expects jumps about this far apart. */
  public ModelBuilder changeEvery(Duration period) {
    tree.set("memory", Map.of("changeEvery", period));
    return this;
  }

  /** Sets {@code memory}: evidence loses half its weight in each period. */
  public ModelBuilder halfLife(Duration period) {
    tree.set("memory", Map.of("halfLife", period));
    return this;
  }

  /** Sets {@code memory}: evidence counts fully within the window, and then not at all. */
  public ModelBuilder window(Duration length) {
    tree.set("memory", Map.of("window", length));
    return this;
  }

  /** States that the {@code memory} keeps everything. Alerts need a memory to be stated. */
  public ModelBuilder rememberAll() {
    tree.set("memory", "all");
    return this;
  }

  /** Sets {@code expireAfter}: an arm is forgotten when its last observation is this old. */
  public ModelBuilder expireAfter(Duration age) {
    tree.set("expireAfter", age);
    return this;
  }

  /** Sets {@code credibleMass}, the probability that the interval holds the rate. */
  public ModelBuilder credibleMass(double mass) {
    tree.set("credibleMass", mass);
    return this;
  }

  /** Sets {@code inspection}: the shares of true and of false cases that the test gets right. */
  public ModelBuilder inspection(double sensitivity, double specificity) {
    tree.set("inspection", Map.of("sensitivity", sensitivity, "specificity", specificity));
    return this;
  }

  /**
   * Adds to {@code levels} the rates up to and including {@code upTo}. The last level reaches 1.
   */
  public ModelBuilder level(String name, double upTo) {
    tree.addTo("levels").set("name", name).set("upTo", upTo);
    return this;
  }

  /** Adds to {@code alerts} one that fires when the rate is above a limit with this probability. */
  public ModelBuilder alertAbove(String name, double limit, double confidence) {
    tree.addTo("alerts").set("name", name).set("above", limit).set("confidence", confidence);
    return this;
  }

  /** Adds to {@code alerts} one that fires when the rate is below a limit with this probability. */
  public ModelBuilder alertBelow(String name, double limit, double confidence) {
    tree.addTo("alerts").set("name", name).set("below", limit).set("confidence", confidence);
    return this;
  }

  /** Adds to {@code decisions.arms}, the arms to choose among. */
  public ModelBuilder arms(String... names) {
    List.of(names).forEach(name -> setOfArm(name, "name", name));
    return this;
  }

  /**
   * Adds an arm to {@code decisions.arms} if it is not there, and sets what its success is worth.
   */
  public ModelBuilder payoff(String arm, double payoff) {
    return setOfArm(arm, "payoff", payoff);
  }

  /**
   * Adds an arm to {@code decisions.arms} if it is not there, and fixes its share of the decisions.
   */
  public ModelBuilder share(String arm, double share) {
    return setOfArm(arm, "share", share);
  }

  private ModelBuilder setOfArm(String arm, String setting, Object value) {
    arms.computeIfAbsent(arm, name -> new HashMap<>(Map.of("name", name))).put(setting, value);
    // An arm with only a name is written as that name, as it is in YAML.
    decisions()
        .set(
            "arms",
            arms.values().stream().map(own -> own.size() == 1 ? own.get("name") : own).toList());
    return this;
  }

  /** Sets {@code decisions.control}, the arm that the others' lifts are measured against. */
  public ModelBuilder control(String arm) {
    decisions().set("control", arm);
    return this;
  }

  /**
   * Sets {@code decisions.tolerance}, the share of its value that a winner may be expected to lose.
   */
  public ModelBuilder tolerance(double share) {
    decisions().set("tolerance", share);
    return this;
  }

  /** Sets {@code decisions.goal}: whether the highest or the lowest rate is the best. */
  public ModelBuilder goal(Goal goal) {
    decisions().set("goal", goal.label());
    return this;
  }

  /** Sets {@code decisions.explore}, the share of decisions that is spread evenly. */
  public ModelBuilder explore(double share) {
    decisions().set("explore", share);
    return this;
  }

  /** Sets {@code decisions.onUpdate}: whether each publication of the weights draws a decision. */
  public ModelBuilder onUpdate(boolean draws) {
    decisions().set("onUpdate", draws);
    return this;
  }

  /** Adds to {@code decisions.actions} one that has the same weight at every level. */
  public ModelBuilder action(String name, double weight) {
    actionNamed(name).set("weight", weight);
    return this;
  }

  /** Adds to {@code decisions.actions} one that has a weight for each of some levels. */
  public ModelBuilder action(String name, Map<String, ? extends Number> weights) {
    actionNamed(name).set("weight", Map.copyOf(weights));
    return this;
  }

  /** Sets the {@code value} of an action, which its decisions carry, to some JSON text. */
  public ModelBuilder actionValue(String name, String json) {
    actionNamed(name).setJson("value", json);
    return this;
  }

  private SettingsTree decisions() {
    return tree.section("decisions");
  }

  private SettingsTree actionNamed(String name) {
    return actions.computeIfAbsent(name, _ -> decisions().addTo("actions").set("name", name));
  }
}
