package dev.credence.internal.cli;

import dev.credence.internal.app.Resources;
import dev.credence.internal.app.Service;
import dev.credence.internal.client.Clients;
import dev.credence.internal.options.ClusterOptions;
import dev.credence.internal.options.LocalOptions;
import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.terminal.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Run the service, on an embedded broker unless a cluster is given.")
final class RunCommand implements Callable<Integer> {
  @Mixin private ClusterOptions cluster;
  @Mixin private LocalOptions local;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "The port of the API and the dashboard (default: 8080).")
  private @Nullable Integer httpPort;

  @Option(
      names = "--embedded-broker",
      negatable = true,
      defaultValue = "${env:CREDENCE_EMBEDDED_BROKER:-true}",
      fallbackValue = "true",
      description =
          "Whether to start a broker when no cluster is given (default: $$CREDENCE_EMBEDDED_BROKER, or true).")
  private boolean embeddedBroker;

  private final Terminal terminal;

  RunCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Configuration settings = local.applyTo(cluster.load());
    boolean embedded = settings.bootstrapServers().isEmpty();
    if (embedded && !embeddedBroker) {
      throw new BadSettings(
          "no Kafka cluster is given: set CREDENCE_KAFKA_BOOTSTRAP_SERVERS, or ask for a private broker with --embedded-broker");
    }
    Resources.runUntilExit(resources -> {
      terminal.say("Starting Credence...");
      Service service =
          Service.start(
              httpPort == null ? settings : settings.withHttpPort(httpPort),
              local.kafkaPort(Clients.LOCAL_PORT),
              resources,
              terminal::say);
      terminal.say(
          "  Kafka      "
              + service.settings().bootstrapServers().orElseThrow()
              + (embedded ? " (embedded)" : ""));
      terminal.say("  Dashboard  " + service.url());
      terminal.say("  Reading    " + String.join(", ", settings.mappingsByTopic().keySet()));
      terminal.say("  Data       " + settings.dataDir());
      terminal.say("Credence is running. Ctrl-C stops it.");
      service.awaitEnd();
    });
    return 0;
  }
}
