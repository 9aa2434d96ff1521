package dev.credence.internal.cli;

import dev.credence.internal.app.Resources;
import dev.credence.internal.broker.EmbeddedBroker;
import dev.credence.internal.cluster.Clients;
import dev.credence.internal.options.ConfigOption;
import dev.credence.internal.options.LocalOptions;
import dev.credence.internal.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "broker", description = "Run the embedded broker alone.")
final class BrokerCommand implements Callable<Integer> {
  @Mixin private ConfigOption config;
  @Mixin private LocalOptions local;

  private final Terminal terminal;

  BrokerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path dataDir = local.applyTo(config.load()).dataDir();
    try (Resources resources = Resources.closedOnExit()) {
      EmbeddedBroker broker =
          resources.open(() -> EmbeddedBroker.start(dataDir, local.kafkaPort(Clients.LOCAL_PORT)));
      terminal.say(
          "Kafka is running at "
              + broker.bootstrapServers()
              + ", with its data in "
              + dataDir
              + ". Ctrl-C stops it.");
      Thread.currentThread().join();
    }
    return 0;
  }
}
