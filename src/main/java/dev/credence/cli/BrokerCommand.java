package dev.credence.cli;

import dev.credence.app.Parts;
import dev.credence.broker.EmbeddedBroker;
import dev.credence.kafka.Clients;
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
    try (Parts parts = Parts.closedOnExit()) {
      EmbeddedBroker broker =
          parts.open(() -> EmbeddedBroker.start(dataDir, local.kafkaPort(Clients.LOCAL_PORT)));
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
