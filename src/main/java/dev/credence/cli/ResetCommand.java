package dev.credence.cli;

import dev.credence.app.Parts;
import dev.credence.app.Service;
import dev.credence.broker.EmbeddedBroker;
import dev.credence.config.BadSettings;
import dev.credence.config.Settings;
import dev.credence.kafka.Reset;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "reset",
    description = "Delete the counts and rewind the inputs. Stop every instance first.")
final class ResetCommand implements Callable<Integer> {
  @Option(names = "--yes", description = "Do it. Without this, the steps are only listed.")
  private boolean confirmed;

  @Mixin private ClusterOptions cluster;
  @Mixin private LocalOptions local;

  private final Terminal terminal;

  ResetCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Settings given = local.applyTo(cluster.load());
    boolean embedded = given.bootstrapServers().isEmpty();
    terminal.print(
        embedded
            ? "On the embedded broker in " + given.dataDir() + ":"
            : "On " + given.bootstrapServers().get() + ":");
    new Reset(given).plan().forEach(terminal::print);
    terminal.flush();
    if (!confirmed) {
      terminal.say(
          "Nothing was changed. Counts whose events the inputs no longer hold would be lost for good; add --yes to go ahead.");
      return 0;
    }
    if (embedded && !EmbeddedBroker.hasData(given.dataDir())) {
      throw new BadSettings(
          given.dataDir()
              + " holds no broker's data; give the --data-dir or --bootstrap-servers that run had");
    }
    try (Parts parts = Parts.closedOnExit()) {
      // Each instance drops its local stores at its next start, when it finds new internal topics.
      new Reset(Service.withCluster(given, local.kafkaPort(0), parts)).run();
    }
    terminal.say("Done. The next start counts the inputs again.");
    return 0;
  }
}
