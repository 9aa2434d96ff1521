package dev.credence.internal.options;

import dev.credence.internal.settings.Configuration;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that talks to Kafka. */
public final class ClusterOptions {
  @Mixin private ConfigOption config;

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOST:PORT",
      description = "The Kafka cluster, in place of the settings'.")
  private @Nullable String servers;

  public Configuration load() throws IOException {
    Configuration settings = config.load();
    return servers == null ? settings : settings.withBootstrapServers(servers);
  }
}
