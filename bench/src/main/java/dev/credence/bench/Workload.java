package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.probability.Discrete;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The inputs of the race: one keyless JSON record for each event, in a topic called "events". */
enum Workload {
  FEW_KEYS(1000, 100_000_000, 30_000_000),
  MANY_KEYS(1_000_000, 20_000_000, 6_000_000),
  MANY_KEYS_LEARNED(1_000_000, 20_000_000, 6_000_000),
  ONE_KEY(1, 100_000_000, 30_000_000),
  CLICKS(1000, 10_000_000, 2_000_000);

  static final String TOPIC = "events";

  /** What was written. The keys are "k0", "k1" and so on, and index the counts. */
  @SuppressWarnings("ArrayRecordComponent")
  record Truth(long events, long[] successes, long[] trials) {}

  private static final String VIEW =
      """
      {"type":"view","id":"%s","page":{"slot":"k%d","url":"https://shop.example/c/%d?ref=home","title":"Spring collection"},"ts":%d,\
      "user":{"id":"u%d","session":"%s","country":"DE","returning":true,"segments":[3,17,42]},\
      "agent":"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36",\
      "screen":{"width":1920,"height":1080,"ratio":1.5},"consent":{"ads":true,"stats":true},"campaign":"spring"}""";

  private final int keys;
  private final int events;
  private final int quickEvents;

  Workload(int keys, int events, int quickEvents) {
    this.keys = keys;
    this.events = events;
    this.quickEvents = quickEvents;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  int events(boolean quick) {
    return quick ? quickEvents : events;
  }

  List<Contender> contenders() {
    return Arrays.stream(Contender.values())
        .filter(
            contender ->
                this == MANY_KEYS_LEARNED
                    ? contender == Contender.CREDENCE
                    : (this != CLICKS || contender != Contender.FLINK))
        .toList();
  }

  /** Returns Credence's settings, which say no more than the workload needs. */
  String settings() {
    if (this == MANY_KEYS_LEARNED) {
      return MANY_KEYS.settings() + "\nmodels: [{match: '*', prior: learned}]";
    }
    return this != CLICKS
        ? "inputs: [{topic: events}]"
        : """
          inputs:
            - {topic: events, where: {type: view}, fields: {key: /page/slot, trialId: id, time: ts}, outcome: false}
            - {topic: events, where: {type: click}, as: rewards, fields: {trialId: id, time: ts}}
          """;
  }

  Truth write(Stage stage, int count) {
    Discrete zipf =
        Discrete.of(
            IntStream.rangeClosed(1, keys).mapToLong(rank -> 1_000_000_000_000L / rank).toArray());
    return write(stage, count, keys, zipf::sampleIndex);
  }

  Truth write(Stage stage, int count, int keyCount, ToIntFunction<RandomGenerator> nextKey) {
    stage.createTopic(TOPIC, Map.of());
    RandomGenerator random = new SplittableRandom(1);
    long[] successes = new long[keyCount];
    long[] trials = new long[keyCount];
    long written = 0;
    try (Producer<byte[], byte[]> producer = stage.clients.producer(Map.of("linger.ms", 50))) {
      while (written < count) {
        int key = nextKey.applyAsInt(random);
        boolean success = random.nextInt(50) == 0;
        trials[key]++;
        successes[key] += success ? 1 : 0;
        for (String value :
            this == CLICKS
                ? view(key, success, random)
                : List.of("{\"key\":\"k" + key + "\",\"outcome\":" + success + "}")) {
          Future<?> unused =
              producer.send(
                  new ProducerRecord<>(
                      TOPIC,
                      (int) (written++ / 64 % Stage.PARTITIONS),
                      null,
                      value.getBytes(UTF_8)));
        }
      }
    }
    return new Truth(written, successes, trials);
  }

  private static List<String> view(int key, boolean clicked, RandomGenerator random) {
    String id = new UUID(random.nextLong(), random.nextLong()).toString();
    long now = System.currentTimeMillis();
    String view =
        VIEW.formatted(
            id,
            key,
            random.nextInt(5000),
            now,
            random.nextInt(1_000_000),
            Long.toHexString(random.nextLong()));
    return clicked
        ? List.of(view, "{\"type\":\"click\",\"id\":\"" + id + "\",\"ts\":" + now + "}")
        : List.of(view);
  }
}
