package dev.credence.internal.cli;

import dev.credence.internal.app.Resources;
import dev.credence.internal.app.Service;
import dev.credence.internal.broker.EmbeddedBroker;
import dev.credence.internal.cluster.Reset;
import dev.credence.internal.options.ClusterOptions;
import dev.credence.internal.options.LocalOptions;
import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.terminal.Terminal;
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
  public Integer call() throws IOException, InterruptedException {
    Configuration given = local.applyTo(cluster.load());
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
    Resources.runUntilExit(resources -> {
      // Each instance drops its local stores at its next start, when it finds new internal
      // topics.
      new Reset(Service.withCluster(given, local.kafkaPort(0), resources)).run();
      terminal.say("Done. The next start counts the inputs again.");
    });
    return 0;
  }
}
