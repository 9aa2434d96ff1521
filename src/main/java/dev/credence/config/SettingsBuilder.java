package dev.credence.config;

import dev.credence.internal.settings.SettingsTree;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Builds the settings that apply inside your own Streams application. Each method sets the YAML
 * setting that it names, and {@link #build} checks them as it checks a file.
 *
 * <pre>{@code
 * Settings settings = Settings.builder()
 *     .name("rates")
 *     .model("home/*", model -> model.prior(0.02, 50).halfLife(Duration.ofHours(6)))
 *     .build();
 * }</pre>
 */
public final class SettingsBuilder {
  private final SettingsTree tree = new SettingsTree();

  SettingsBuilder() {}

  /** Sets {@code name}, the prefix of the topics, nodes and stores. */
  public SettingsBuilder name(String name) {
    tree.set("name", name);
    return this;
  }

  /** Sets {@code partitions}, which cannot change once there is state. */
  public SettingsBuilder partitions(int partitions) {
    tree.set("partitions", partitions);
    return this;
  }

  /** Sets {@code seed}, which every draw depends on. */
  public SettingsBuilder seed(long seed) {
    tree.set("seed", seed);
    return this;
  }

  /** Sets {@code snapshots.interval}: a key is published at most this often. */
  public SettingsBuilder snapshotInterval(Duration interval) {
    tree.section("snapshots").set("interval", interval);
    return this;
  }

  /** Sets {@code snapshots.grid}: whether snapshots have {@code support} and {@code probs}. */
  public SettingsBuilder snapshotGrid(boolean included) {
    tree.section("snapshots").set("grid", included);
    return this;
  }

  /** Sets {@code attribution.window}: how long after its trial a reward may happen. */
  public SettingsBuilder attributionWindow(Duration window) {
    tree.section("attribution").set("window", window);
    return this;
  }

  /** Sets {@code attribution.grace}: how long past the window each waits for the other. */
  public SettingsBuilder attributionGrace(Duration grace) {
    tree.section("attribution").set("grace", grace);
    return this;
  }

  /** Sets {@code topics.names.snapshots}. */
  public SettingsBuilder snapshotsTopic(String topic) {
    tree.section("topics").section("names").set("snapshots", topic);
    return this;
  }

  /** Sets {@code topics.names.weights}. */
  public SettingsBuilder weightsTopic(String topic) {
    tree.section("topics").section("names").set("weights", topic);
    return this;
  }

  /** Sets {@code topics.names.decisions}. */
  public SettingsBuilder decisionsTopic(String topic) {
    tree.section("topics").section("names").set("decisions", topic);
    return this;
  }

  /** Sets {@code topics.names.alerts}. */
  public SettingsBuilder alertsTopic(String topic) {
    tree.section("topics").section("names").set("alerts", topic);
    return this;
  }

  /** Sets {@code topics.names.rejects}. */
  public SettingsBuilder rejectsTopic(String topic) {
    tree.section("topics").section("names").set("rejects", topic);
    return this;
  }

  /**
   * Adds a model for the keys that match a pattern, in which {@code *} matches any text. The first
   * model that fits a key applies.
   */
  public SettingsBuilder model(String match, Consumer<ModelBuilder> model) {
    model.accept(new ModelBuilder(tree.addTo("models").set("match", match)));
    return this;
  }

  /** Returns the settings, or throws {@link IllegalArgumentException} if they cannot be used. */
  public Settings build() {
    return new Settings(tree.read());
  }
}
