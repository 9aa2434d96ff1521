package dev.credence.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.EventRecords;
import dev.credence.internal.client.Tail;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import dev.credence.message.Weights;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Simulated traffic for {@code demo.yaml}: visitors who click banners, and lines that make parts.
 */
public final class Demo implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int VISITORS_EACH_TICK = 20;
  private static final int PARTS_EACH_TICK = 4;

  private final Configuration settings;
  private final Consumer<String> narrator;
  private final Producer<byte[], byte[]> producer;
  private final Tail decisions;
  private final Tail alerts;
  private final Tail weights;
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final DemoWorld world = new DemoWorld(Instant.now());
  private final Map<String, String> winners = new HashMap<>();

  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private int ticks;

  /** Starts the traffic against a running service, and tells of what a viewer should notice. */
  public Demo(Configuration settings, Consumer<String> narrator) {
    this.settings = settings;
    this.narrator = narrator;
    Clients clients = new Clients(settings);
    producer = clients.producer(Map.of());
    decisions = new Tail(clients, settings.topic(Topic.DECISIONS));
    alerts = new Tail(clients, settings.topic(Topic.ALERTS));
    weights = new Tail(clients, settings.topic(Topic.WEIGHTS));
    world.past(this::send);
    var _ = clock.scheduleAtFixedRate(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Returns the demo's settings. They ignore the environment, so it never touches a real cluster.
   */
  public static Configuration settings() throws IOException {
    try (InputStream yaml = requireNonNull(Demo.class.getResourceAsStream("demo.yaml"))) {
      return Configuration.parse(new String(yaml.readAllBytes(), UTF_8));
    }
  }

  private void tick() {
    for (int i = 0; i < VISITORS_EACH_TICK; i++) {
      send(Request.of(DemoWorld.HOME));
    }
    // Few visitors get this far, so its third arm stays new for some minutes.
    if (ticks % 25 == 0) {
      send(Request.of(DemoWorld.CHECKOUT));
    }
    world.inspect(Instant.now(), PARTS_EACH_TICK, this::send);
    if (ticks++ % 150 == 25) {
      var _ =
          producer.send(
              new ProducerRecord<>(
                  settings.topic(Topic.OBSERVATIONS),
                  "{\"key\":\"plant/line-3\",\"outcome\":\"maybe\"}".getBytes(UTF_8)));
    }
    decisions.poll(
        Duration.ZERO, record -> visit(JsonInput.decode(record.value(), Decision.class)));
    alerts.poll(Duration.ZERO, record -> tell(JsonInput.decode(record.value(), Alert.class)));
    weights.poll(Duration.ZERO, record -> tell(JsonInput.decode(record.value(), Weights.class)));
  }

  private void visit(Decision shown) {
    Optional<Duration> delay = world.click(shown.choice());
    if (delay.isPresent() && !clock.isShutdown()) {
      var _ =
          clock.schedule(
              () -> send(Reward.of(shown.id())), delay.get().toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void tell(Alert alert) {
    narrator.accept(
        "%s: the alert %s is %s, on events up to %s."
            .formatted(
                alert.key(),
                alert.alert(),
                alert.state(),
                requireNonNullElse(alert.eventTime(), alert.time())
                    .truncatedTo(ChronoUnit.SECONDS)));
  }

  private void tell(Weights key) {
    if (key.winner() != null && !key.winner().equals(winners.put(key.key(), key.winner()))) {
      narrator.accept(key.key() + ": " + key.winner() + " is the winner.");
    }
  }

  private void send(Event event) {
    var _ = producer.send(EventRecords.of(settings, event));
  }

  @Override
  public void close() {
    // The closing runs on the clock's own thread, since the consumers are not thread-safe.
    clock.execute(() -> {
      clock.shutdownNow();
      Thread.interrupted();
      Stream.of(decisions, alerts, weights).forEach(Tail::close);
      producer.close();
      stopped.complete(null);
    });
    stopped.join();
  }
}
