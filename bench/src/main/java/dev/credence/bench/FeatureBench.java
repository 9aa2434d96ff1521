package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Tail;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Each feature through topics and HTTP, at two sizes. A key has four arms and 2,000 trials, which
 * are spread over 30 days, so that next to nothing can be summed.
 */
final class FeatureBench {
  private static final int TRIALS_OF_A_KEY = 2000;
  private static final int TRIALS_FOR_A_REQUEST = 100;
  private static final int CALLS = 101;
  private static final long SPAN_MILLIS = Duration.ofDays(30).toMillis();

  private final Stage stage;
  private final String name;
  private final int trials;
  private final int keys;

  private FeatureBench(Stage stage, String name, int trials) {
    this.stage = stage;
    this.name = name;
    this.trials = trials;
    keys = trials / TRIALS_OF_A_KEY;
  }

  static void run() throws Exception {
    System.out.println(
        "  seconds through topics: backlog, requests; median ms over HTTP: posterior, history, overview, decision");
    try (Stage stage = new Stage()) {
      for (Feature feature : Feature.values()) {
        for (int trials : new int[] {100_000, 1_000_000}) {
          new FeatureBench(stage, feature.name() + trials, trials).measure(feature);
        }
      }
    }
  }

  private void measure(Feature feature) throws Exception {
    write(feature);
    String settings = feature.settings.replace(Workload.TOPIC, name + ".events");
    try (Jvm jvm = stage.credence(name, "4g", settings)) {
      jvm.awaitPrinted("is running");
      String url = jvm.awaitPrinted("http://\\S+").group() + "/v1/";
      System.out.printf(
          "  %-20s %,9d trials %5.1f %5.1f %6.1f %6.1f %6.1f %6.1f%n",
          feature.label(),
          trials,
          secondsToCount(),
          secondsToAnswer(),
          HttpBench.medianMillis(CALLS, call -> url + "posteriors?key=k" + call % keys, _ -> ""),
          HttpBench.medianMillis(
              CALLS, call -> url + "history?step=1d&key=k" + call % keys, _ -> ""),
          HttpBench.medianMillis(CALLS, _ -> url + "overview?limit=50", _ -> ""),
          HttpBench.medianMillis(CALLS, _ -> url + "decisions", this::request));
    }
    stage.deleteTopics(name);
  }

  private void write(Feature feature) {
    String topic = name + ".events";
    stage.createTopic(topic, Map.of());
    RandomGenerator random = new SplittableRandom(1);
    long start = System.currentTimeMillis() - SPAN_MILLIS - Duration.ofHours(1).toMillis();
    try (Producer<byte[], byte[]> producer = stage.clients.producer(Map.of("linger.ms", 50))) {
      for (long number = 0; number < trials; number++) {
        Feature.Trial trial =
            new Feature.Trial(
                number,
                random.nextInt(keys),
                random.nextInt(4),
                random.nextInt(20) == 0,
                start + number * SPAN_MILLIS / trials);
        for (String value : feature.records(trial)) {
          var _ =
              producer.send(
                  new ProducerRecord<>(
                      topic, (int) (number % Stage.PARTITIONS), null, value.getBytes(UTF_8)));
        }
      }
    }
  }

  private double secondsToCount() {
    Map<String, Long> counted = new HashMap<>();
    try (Tail snapshots = new Tail(stage.clients, name + ".snapshots")) {
      return secondsUntil(() -> {
        snapshots.poll(
            Duration.ofMillis(50),
            record ->
                counted.put(
                    new String(record.key(), UTF_8),
                    Long.parseLong(Race.headOf(record.value()).group("trials"))));
        return counted.values().stream().mapToLong(Long::longValue).sum() == trials;
      });
    }
  }

  private String request(int id) {
    return "{\"key\":\"k" + id % keys + "\",\"id\":\"" + id + "\",\"count\":3}";
  }

  private double secondsToAnswer() {
    AtomicInteger left = new AtomicInteger(trials / TRIALS_FOR_A_REQUEST);
    try (Tail decisions = new Tail(stage.clients, name + ".decisions");
        Producer<byte[], byte[]> producer = stage.clients.producer(Map.of())) {
      for (int id = 0; id < left.get(); id++) {
        var _ =
            producer.send(new ProducerRecord<>(name + ".requests", request(id).getBytes(UTF_8)));
      }
      return secondsUntil(() -> {
        decisions.poll(Duration.ofMillis(50), _ -> left.decrementAndGet());
        return left.get() == 0;
      });
    }
  }

  private double secondsUntil(BooleanSupplier isDone) {
    long start = System.nanoTime();
    while (!isDone.getAsBoolean()) {
      if (System.nanoTime() - start > Duration.ofMinutes(3).toNanos()) {
        throw new IllegalStateException(name + " did not finish");
      }
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
