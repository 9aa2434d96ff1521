package dev.credence.internal.cli;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.Spool;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.options.ClusterOptions;
import dev.credence.internal.options.FileOptions;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.internal.terminal.FileReading;
import dev.credence.internal.terminal.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "send", description = "Send a CSV, TSV or JSON Lines file, whole or not at all.")
final class SendCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The file (default: standard input).")
  private String file = "-";

  @Option(
      names = "--to",
      paramLabel = "TOPIC",
      description = "observations (the default), rewards or requests.")
  private EventKind kind = EventKind.OBSERVATIONS;

  @Mixin private ClusterOptions cluster;
  @Mixin private FileOptions options;

  private final Terminal terminal;

  SendCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Configuration settings = cluster.load();
    String topic = settings.topic(Topic.of(kind));
    AtomicBoolean nothingSent = new AtomicBoolean(true);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              if (nothingSent.get()) {
                terminal.say("Nothing was sent.");
              }
            }));
    try (Spool spool = new Spool(settings, Topic.of(kind))) {
      FileReading.read(
          file, options.format(kind), options.skipBad, terminal, (event, line) -> spool.add(event));
      Clients clients = new Clients(settings);
      clients.connect().close();
      spool.send(
          clients,
          sent -> {
            // The commit follows the last event.
            nothingSent.set(sent + 1 < spool.count());
            if (sent % 4096 == 0) {
              terminal.progress(() -> "Sending: %,d of %,d".formatted(sent, spool.count()));
            }
          });
      nothingSent.set(false);
      terminal.say(
          "Sent %,d %s to %s."
              .formatted(spool.count(), spool.count() == 1 ? "event" : "events", topic));
    }
    return 0;
  }
}
