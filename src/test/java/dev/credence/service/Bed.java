package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.credence.internal.cli.Cli;
import dev.credence.internal.client.Clients;
import dev.credence.internal.client.EventRecords;
import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.client.Tail;
import dev.credence.internal.cluster.Cluster;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * One application under test, with a name of its own: its settings, its topics and its processes.
 */
final class Bed implements AutoCloseable {
  private static final Duration SETTLING = Duration.ofMillis(1300);

  final String name = "t" + UUID.randomUUID().toString().substring(0, 8);
  final Path folder;
  final String servers;
  final Clients clients;
  final Producer<byte[], byte[]> producer;
  final Admin admin;
  private final List<Child> children = new ArrayList<>();
  private final Map<Topic, Tail> tails = new EnumMap<>(Topic.class);
  private final Map<Topic, List<ConsumerRecord<byte[], byte[]>>> records =
      new EnumMap<>(Topic.class);
  private Configuration settings;

  /** How many values that were sent without waiting Kafka has not confirmed. */
  final AtomicInteger unwritten = new AtomicInteger();

  /** The port of the next instance. */
  int httpPort;

  Bed(Path folder, String servers, String yaml) {
    this.folder = folder;
    this.servers = servers;
    configure(yaml);
    clients = new Clients(settings);
    admin = clients.connect();
    new Cluster(settings, admin).prepare(notice -> {});
    producer =
        clients.producer(
            Map.of(
                // With more, a new partition can turn away the first batch and take the second, and
                // the first is then never written.
                ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
                1,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                600_000,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                2 << 20,
                ProducerConfig.METADATA_MAX_AGE_CONFIG,
                1000));
  }

  /** Sets what the next instance starts with. NAME stands for the application's name. */
  void configure(String yaml) {
    String all =
        "name: "
            + name
            + "\n"
            + (yaml.contains("partitions:") ? "" : "partitions: 3\n")
            + yaml.replace("NAME", name);
    settings = Configuration.parse(all).withBootstrapServers(servers);
    try {
      Files.writeString(folder.resolve(name + ".yaml"), all);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .untilAsserted(assertion);
  }

  Child launch(String dataDir) {
    return launch(dataDir, Child.USUAL_HEAP, List.of());
  }

  Child launch(String dataDir, String heap, List<String> through) {
    Child child =
        Child.credence(
            through,
            heap,
            folder,
            withSettings("run", "--http-port=" + httpPort, "--data-dir=" + dataDir));
    children.add(child);
    return child;
  }

  Child start(String dataDir) {
    return launch(dataDir).awaitRunning();
  }

  Cli cli(String input, String... args) {
    return Cli.run(input, withSettings(args));
  }

  private String[] withSettings(String... args) {
    return Stream.concat(
            Stream.of(args),
            Stream.of(
                "--config=" + folder.resolve(name + ".yaml"), "--bootstrap-servers=" + servers))
        .toArray(String[]::new);
  }

  String topic(Topic topic) {
    return settings.topic(topic);
  }

  void send(Event... events) {
    Stream.of(events)
        .map(event -> producer.send(EventRecords.of(settings, event)))
        .toList()
        .forEach(sent -> Futures.await(sent, "send"));
  }

  /**
   * Sends values with no keys, in order, and waits. A producer that stayed open would create a
   * deleted topic again.
   */
  void sendTo(String topic, int partition, String... values) {
    clients.write(
        Stream.of(values)
            .map(value ->
                new ProducerRecord<byte[], byte[]>(topic, partition, null, value.getBytes(UTF_8)))
            .toList());
  }

  void createTopic(String topic, int partitions, Map<String, String> config) {
    Futures.await(
        admin
            .createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
            .all(),
        "create");
    new Offsets(admin, name).awaitLeaders(List.of(topic));
  }

  void deleteTopic(String topic) {
    Futures.await(admin.deleteTopics(List.of(topic)).all(), "delete");
  }

  /** Does what Kafka does a week after the last instance has stopped. */
  void expireOffsets() {
    eventually(() ->
        assertThat(admin.deleteConsumerGroups(List.of(name)).all())
            .succeedsWithin(Duration.ofSeconds(10)));
  }

  /** Asks for a decision, waits for it, and returns the mean that it saw for the arm "a". */
  double decide(String key) {
    String id = UUID.randomUUID().toString();
    send(Request.of(key).withId(id).withArms(List.of("a")).explained());
    Supplier<Optional<Decision>> answer =
        () ->
            read(Topic.DECISIONS, Decision.class).stream()
                .filter(decision -> decision.id().equals(id))
                .findAny();
    eventually(() -> assertThat(answer.get()).as(this::outputs).isPresent());
    return requireNonNull(requireNonNull(answer.get().orElseThrow().choices()).get(0).mean());
  }

  private String outputs() {
    return children.stream().map(Child::output).collect(Collectors.joining());
  }

  /** Sends a value with no key, and does not wait. */
  void sendRaw(String topic, int partition, byte @Nullable [] value) {
    unwritten.incrementAndGet();
    var _ =
        producer.send(
            new ProducerRecord<>(topic, partition, null, value),
            (written, failure) -> unwritten.addAndGet(failure == null ? -1 : 0));
  }

  /** Returns all the committed records of an output so far, in order within each partition. */
  List<ConsumerRecord<byte[], byte[]>> records(Topic topic) {
    List<ConsumerRecord<byte[], byte[]>> read =
        records.computeIfAbsent(topic, _ -> new ArrayList<>());
    tails.computeIfAbsent(topic, _ -> new Tail(clients, topic(topic))).readAll(read::add);
    return read;
  }

  <T> List<T> read(Topic topic, Class<T> type) {
    return records(topic).stream()
        .filter(record -> record.value() != null)
        .map(record -> JsonInput.decode(record.value(), type))
        .toList();
  }

  /**
   * Waits for the last snapshots to hold these counts, and then for longer than a snapshot
   * interval, in which an event that counted twice would show. It also checks that none ever went
   * backwards.
   */
  void awaitCounts(Map<String, Counts> expected) {
    Map<String, Counts> latest = new HashMap<>();
    List<String> backwards = new ArrayList<>();
    AtomicInteger seen = new AtomicInteger();
    Runnable check =
        () -> {
          List<ConsumerRecord<byte[], byte[]>> all = records(Topic.SNAPSHOTS);
          for (ConsumerRecord<byte[], byte[]> record :
              all.subList(seen.getAndSet(all.size()), all.size())) {
            String key = new String(record.key(), UTF_8);
            Counts now =
                record.value() == null ? null : JsonInput.decode(record.value(), Counts.class);
            Counts before = now == null ? latest.remove(key) : latest.put(key, now);
            if (now != null
                && before != null
                && (now.trials() < before.trials() || now.successes() < before.successes())) {
              backwards.add(key + " from " + before + " to " + now);
            }
          }
          assertThat(latest).as(this::outputs).isEqualTo(expected);
        };
    eventually(check::run);
    await().pollDelay(SETTLING).until(() -> true);
    check.run();
    assertThat(backwards).isEmpty();
  }

  /** Returns how many offsets of an input lie beyond what the application has committed. */
  long unread(Topic input) {
    Offsets offsets = new Offsets(admin, name);
    Map<TopicPartition, Long> read = offsets.committed();
    return offsets
        .ends(offsets.partitions(List.of(topic(input))), IsolationLevel.READ_COMMITTED)
        .entrySet()
        .stream()
        .mapToLong(end -> end.getValue() - read.getOrDefault(end.getKey(), 0L))
        .sum();
  }

  @Override
  public void close() {
    children.forEach(Child::kill);
    tails.values().forEach(Tail::close);
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
