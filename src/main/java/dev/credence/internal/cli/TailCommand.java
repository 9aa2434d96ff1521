package dev.credence.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.Tail;
import dev.credence.internal.options.ClusterOptions;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.Forget;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tail", description = "Print an output topic as JSON Lines.")
final class TailCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "TOPIC",
      description = "snapshots, weights, decisions, alerts or rejects.")
  private Topic topic;

  @Option(names = "--from-beginning", description = "Start with what the topic holds already.")
  private boolean fromBeginning;

  @Option(names = "--until-end", description = "Print what the topic holds now, and stop.")
  private boolean untilEnd;

  @Mixin private ClusterOptions cluster;

  private final Terminal terminal;

  TailCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Configuration settings = cluster.load();
    Clients clients = new Clients(settings);
    clients.connect().close();
    try (Tail tail = new Tail(clients, settings.topic(topic))) {
      if (untilEnd) {
        tail.readAll(this::print);
      } else if (!fromBeginning) {
        tail.seekToLast(0);
      }
      while (!untilEnd) {
        tail.poll(Duration.ofSeconds(1), this::print);
        terminal.flush();
      }
    }
    terminal.flush();
    return 0;
  }

  private void print(ConsumerRecord<byte[], byte[]> record) {
    if (record.value() != null) {
      terminal.print(record.value());
    } else if (record.key() != null) {
      // A tombstone is shown as the event that would cause it.
      String key = new String(record.key(), UTF_8);
      terminal.print(
          JsonOutput.encode(
              topic == Topic.SNAPSHOTS ? Forget.ofRecordKey(key) : new Forget(key, null)));
    }
  }
}
