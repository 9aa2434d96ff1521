package dev.credence.cli;

import static java.util.Objects.requireNonNullElse;

import dev.credence.config.Settings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that keeps data on this machine. */
final class LocalOptions {
  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      description = "The embedded broker's port (default: 9092).")
  private @Nullable Integer kafkaPort;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Where to keep data, in place of the settings' dataDir.")
  private @Nullable Path dataDir;

  Settings applyTo(Settings settings) {
    return dataDir == null ? settings : settings.withDataDir(dataDir);
  }

  int kafkaPort(int byDefault) {
    return requireNonNullElse(kafkaPort, byDefault);
  }
}
