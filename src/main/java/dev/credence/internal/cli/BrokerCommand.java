package dev.credence.internal.cli;

import dev.credence.internal.app.Resources;
import dev.credence.internal.broker.Disk;
import dev.credence.internal.broker.EmbeddedBroker;
import dev.credence.internal.client.Clients;
import dev.credence.internal.options.ConfigOption;
import dev.credence.internal.options.LocalOptions;
import dev.credence.internal.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "broker", description = "Run the embedded broker alone.")
final class BrokerCommand implements Callable<Integer> {
  @Mixin private ConfigOption config;
  @Mixin private LocalOptions local;

  @Option(
      names = "--share-as",
      paramLabel = "HOST:PORT",
      description =
          "Also serve other machines, which reach it at this address. It then listens on every interface, with no authentication.")
  private @Nullable String sharedAs;

  private final Terminal terminal;

  BrokerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path dataDir = local.applyTo(config.load()).dataDir();
    Resources.runUntilExit(resources -> {
      int port = local.kafkaPort(Clients.LOCAL_PORT);
      EmbeddedBroker broker =
          resources.open(() ->
              EmbeddedBroker.start(
                  dataDir,
                  port,
                  sharedAs == null ? Map.of() : EmbeddedBroker.sharing(port, sharedAs)));
      Disk.unpackLibrariesInto(dataDir.resolve("libraries"));
      terminal.say(
          "Kafka is running at "
              + broker.bootstrapServers()
              + ", with its data in "
              + dataDir
              + ". Ctrl-C stops it.");
      Thread.currentThread().join();
    });
    return 0;
  }
}
