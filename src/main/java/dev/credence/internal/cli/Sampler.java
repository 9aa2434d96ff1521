package dev.credence.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.client.Tail;
import dev.credence.internal.input.Explanation;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.schema.Registered;
import dev.credence.internal.schema.Registry;
import dev.credence.internal.schema.TopicFormat;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.terminal.Terminal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Shows what the last records of each input become. It joins no group and changes nothing. */
record Sampler(Configuration settings, int count, Terminal terminal) {
  private static final long REGISTRY_PATIENCE_SECONDS = 12;

  void run() {
    Clients clients = new Clients(settings);
    Set<String> existing;
    try (Admin admin = clients.connect()) {
      existing =
          new Offsets(admin, settings.name())
              .existing(settings.mappingsByTopic().keySet())
              .keySet();
    }
    settings
        .mappingsByTopic()
        .forEach((topic, mappings) -> {
          List<ConsumerRecord<byte[], byte[]>> records =
              existing.contains(topic) ? lastRecords(clients, topic) : List.of();
          if (!records.isEmpty()) {
            show(topic, new RecordReader(mappings, settings.formatOf(topic)), records);
          } else if (!settings.topics().names().containsValue(topic)) {
            print(
                topic
                    + (existing.contains(topic)
                        ? " has no records."
                        : " does not exist; check its name."));
          }
        });
    terminal.flush();
  }

  private List<ConsumerRecord<byte[], byte[]>> lastRecords(Clients clients, String topic) {
    try (Tail tail = new Tail(clients, topic)) {
      return tail.last(count);
    }
  }

  private void show(
      String topic, RecordReader reader, List<ConsumerRecord<byte[], byte[]>> records) {
    print(topic + ":");
    int used = 0;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      awaitSchema(settings.formatOf(topic), record.value());
      Map<String, byte[]> headers = new LinkedHashMap<>();
      record.headers().forEach(header -> headers.put(header.key(), header.value()));
      Explanation found = Explanation.of(reader, record.key(), record.value(), headers);
      String place = "  partition %d, offset %d: ".formatted(record.partition(), record.offset());
      found
          .events()
          .forEach(event ->
              print(
                  place
                      + event
                          .getClass()
                          .getSimpleName()
                          .replaceAll("(?<=.)[A-Z]", " $0")
                          .toLowerCase(Locale.ROOT)
                      + " "
                      + new String(JsonOutput.encode(event), UTF_8)));
      if (found.problem() != null) {
        print(place + (found.rejected() ? "rejected: " : "skipped: ") + found.problem());
      }
      found.hints().forEach(hint -> print("    " + hint));
      used += found.events().isEmpty() ? 0 : 1;
    }
    print("  Records that made events: %d of %d.".formatted(used, records.size()));
  }

  /**
   * The service would wait for the registry for as long as it takes, but a person should be told.
   */
  private static void awaitSchema(TopicFormat format, byte @Nullable [] value) {
    Registry registry = format.registry();
    if (registry != null
        && value != null
        && format.isFramed(value)
        && registry
                .get(Registered.idOf(value))
                .copy()
                .completeOnTimeout(null, REGISTRY_PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join()
            == null) {
      throw new ClusterProblem(registry.outage().orElse("the schema registry does not answer"));
    }
  }

  private void print(String line) {
    terminal.print(Terminal.printable(line));
    terminal.flush();
  }
}
