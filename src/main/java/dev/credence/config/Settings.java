package dev.credence.config;

import dev.credence.internal.settings.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * The settings of one Credence, from YAML or from a {@linkplain #builder builder}. They are
 * immutable. Settings that cannot be used throw an {@link IllegalArgumentException} that says
 * where, why and what to do.
 */
public final class Settings {
  private final Configuration configuration;

  Settings(Configuration configuration) {
    this.configuration = configuration;
  }

  /** Returns the settings of an empty file, whatever the environment holds. */
  public static Settings defaults() {
    return parse("");
  }

  /** Returns a builder that starts from the defaults. */
  public static SettingsBuilder builder() {
    return new SettingsBuilder();
  }

  /** Reads YAML text, with an empty environment. */
  public static Settings parse(String yaml) {
    return parse(yaml, Map.of());
  }

  /** Reads YAML text, with these environment variables. */
  public static Settings parse(String yaml, Map<String, String> environment) {
    return new Settings(Configuration.parse(yaml, environment));
  }

  /** Reads a YAML file, with this process's environment variables. */
  public static Settings load(Path file) throws IOException {
    return new Settings(Configuration.load(file));
  }

  /** Returns the prefix of the topics, nodes and stores. */
  public String name() {
    return configuration.name();
  }

  /** Returns the number of partitions of the state. */
  public int partitions() {
    return configuration.partitions();
  }

  /**
   * Returns the form that Credence's other packages read. It is not part of the API.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know that Javadoc has this tag.
  public <T> T unwrap(Class<T> form) {
    return form.cast(configuration);
  }

  /** Leaves out everything that could be a secret. */
  @Override
  public String toString() {
    return configuration.toString();
  }
}
