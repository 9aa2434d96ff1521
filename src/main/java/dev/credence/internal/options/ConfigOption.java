package dev.credence.internal.options;

import dev.credence.internal.settings.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that every command has. */
public final class ConfigOption {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      defaultValue = "${env:CREDENCE_CONFIG}",
      description = "The YAML settings (default: $$CREDENCE_CONFIG, or none).")
  private @Nullable Path file;

  public Configuration load() throws IOException {
    return file == null ? Configuration.parse("", System.getenv()) : Configuration.load(file);
  }
}
