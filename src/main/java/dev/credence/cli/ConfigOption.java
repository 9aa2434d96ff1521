package dev.credence.cli;

import dev.credence.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that every command has. */
final class ConfigOption {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      defaultValue = "${env:CREDENCE_CONFIG}",
      description = "The YAML settings (default: $$CREDENCE_CONFIG, or none).")
  private @Nullable Path file;

  Settings load() throws IOException {
    return file == null ? Settings.parse("", System.getenv()) : Settings.load(file);
  }
}
