package dev.credence.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.EventRecords;
import dev.credence.internal.client.Tail;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Alert;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import dev.credence.message.Weights;
import dev.credence.probability.Bernoulli;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Simulated traffic for {@code demo.yaml}: visitors who click banners, and lines that make parts.
 */
public final class Demo implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int VISITORS_EACH_TICK = 30;
  private static final Map<String, Double> CLICK_RATES =
      Map.of(
          "free-shipping",
          0.062,
          "new-arrivals",
          0.04,
          "spring-sale",
          0.025,
          "buy-now",
          0.11,
          "continue",
          0.095);
  private static final Map<String, Double> DEFECT_RATES =
      Map.of("plant/line-1", 0.004, "plant/line-2", 0.008, "plant/line-3", 0.002);
  private static final String AILING_LINE = "plant/line-2";

  private final Configuration settings;
  private final Consumer<String> narrator;
  private final Producer<byte[], byte[]> producer;
  private final Tail decisions;
  private final Tail alerts;
  private final Tail weights;
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final RandomGenerator random = new SplittableRandom(1);
  private final Map<String, String> winners = new HashMap<>();
  private final long startedAt = System.nanoTime();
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
      send(Request.of("banners/home"));
      send(Request.of("banners/checkout"));
    }
    long second = Duration.ofNanos(System.nanoTime() - startedAt).toSeconds() % 90;
    DEFECT_RATES.forEach((line, usual) ->
        inspect(
            line,
            line.equals(AILING_LINE) && second >= 15 && second < 40 ? 0.05 : usual,
            200,
            0.9,
            0.995));
    inspect("solder-joints", 3e-6, 20_000, 1, 1);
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

  private void inspect(
      String line, double defectRate, int parts, double sensitivity, double specificity) {
    Bernoulli flagged =
        Bernoulli.of(sensitivity * defectRate + (1 - specificity) * (1 - defectRate));
    send(
        Observation.counted(
            line, IntStream.range(0, parts).filter(part -> flagged.sample(random)).count(), parts));
  }

  private void visit(Decision shown) {
    if (Bernoulli.flip(CLICK_RATES.getOrDefault(shown.choice(), 0.0), random)
        && !clock.isShutdown()) {
      var _ =
          clock.schedule(
              () -> send(Reward.of(shown.id())), random.nextLong(200, 2000), TimeUnit.MILLISECONDS);
    }
  }

  private void tell(Alert alert) {
    narrator.accept(alert.key() + ": the alert " + alert.alert() + " is " + alert.state() + ".");
  }

  private void tell(Weights key) {
    for (Choice arm : key.choices()) {
      if (arm.pBest() != null
          && arm.pBest() > 0.98
          && !arm.choice().equals(winners.put(key.key(), arm.choice()))) {
        narrator.accept(
            key.key() + ": " + arm.choice() + " is the best, with a probability of over 98%.");
      }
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
