package dev.credence.cli;

import dev.credence.config.Settings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that talks to Kafka. */
final class ClusterOptions {
  @Mixin private ConfigOption config;

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOST:PORT",
      description = "The Kafka cluster, in place of the settings'.")
  private @Nullable String servers;

  Settings load() throws IOException {
    Settings settings = config.load();
    return servers == null ? settings : settings.withBootstrapServers(servers);
  }
}
