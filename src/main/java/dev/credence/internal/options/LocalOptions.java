package dev.credence.internal.options;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.settings.Configuration;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that keeps data on this machine. */
public final class LocalOptions {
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

  public Configuration applyTo(Configuration settings) {
    return dataDir == null ? settings : settings.withDataDir(dataDir);
  }

  public int kafkaPort(int byDefault) {
    return requireNonNullElse(kafkaPort, byDefault);
  }
}
