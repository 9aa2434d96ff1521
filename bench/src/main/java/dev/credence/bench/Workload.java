package dev.credence.bench;

import dev.credence.probability.Discrete;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The inputs of the race: one keyless record for each event, in a topic called "events". */
enum Workload {
  TIMED(Shape.TIMED, Encoding.JSON, 1000, 120_000_000, 80_000_000),
  WIDE(Shape.WIDE, Encoding.JSON, 1000, 30_000_000, 20_000_000),
  MANY_KEYS(Shape.TIMED, Encoding.JSON, 1_000_000, 20_000_000, 10_000_000),
  CLICKS(Shape.WIDE, Encoding.JSON, 1000, 10_000_000, 6_000_000),
  MANY_KEYS_LEARNED(Shape.TIMED, Encoding.JSON, 1_000_000, 20_000_000, 10_000_000),
  MANY_KEYS_LONG(Shape.TIMED, Encoding.JSON, 1_000_000, 80_000_000, 40_000_000),
  WIDE_AVRO(Shape.WIDE, Encoding.AVRO, 1000, 30_000_000, 20_000_000),
  WIDE_PROTOBUF(Shape.WIDE, Encoding.PROTOBUF, 1000, 30_000_000, 20_000_000);

  static final String TOPIC = "events";

  /** These have peers, and are run when none is named. */
  static final List<Workload> RACED = List.of(TIMED, WIDE, MANY_KEYS, CLICKS);

  /** The events' times are spread over this much of the past. */
  private static final long SPAN_MILLIS = Duration.ofMinutes(10).toMillis();

  private static final int HOT_PARTITIONS = 2;

  /**
   * What was written. The keys are "k0", "k1" and so on, the busiest first, and index the counts.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Truth(long events, long[] successes, long[] trials) {}

  private final Shape shape;
  private final Encoding encoding;
  private final int keys;
  private final int events;
  private final int quickEvents;

  Workload(Shape shape, Encoding encoding, int keys, int events, int quickEvents) {
    this.shape = shape;
    this.encoding = encoding;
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

  /** Returns those that run when none is named. */
  List<Contender> contenders() {
    return RACED.contains(this)
        ? List.of(
            Contender.CREDENCE, Contender.FLINK_PLAIN, Contender.FLINK_SUMMING, Contender.LIMIT)
        : List.of(Contender.CREDENCE);
  }

  /** Returns Credence's settings, which say no more than the workload needs. */
  String settings(Path folder) throws IOException {
    if (this == CLICKS) {
      return """
      inputs:
      - {topic: events, where: {type: view}, fields: {key: /page/slot, trialId: id, time: ts}, outcome: false}
      - {topic: events, where: {type: click}, as: rewards, fields: {trialId: id, time: ts}}
      """;
    }
    return input(shape, encoding, folder)
        + (this == MANY_KEYS_LEARNED ? "\nmodels: [{match: '*', prior: learned}]" : "");
  }

  static String input(Shape shape, Encoding encoding, Path folder) throws IOException {
    return "inputs: [{topic: events, "
        + encoding.prepare(shape, folder)
        + ", "
        + shape.mapping
        + "}]";
  }

  static Discrete zipf(int keys) {
    return Discrete.of(
        IntStream.rangeClosed(1, keys).mapToLong(rank -> 1_000_000_000_000L / rank).toArray());
  }

  Truth write(Stage stage, int count) {
    return write(stage, count, keys, zipf(keys)::sampleIndex);
  }

  Truth write(Stage stage, int count, int keyCount, ToIntFunction<RandomGenerator> nextKey) {
    stage.createTopic(TOPIC, Map.of());
    RandomGenerator random = new SplittableRandom(1);
    Function<String, byte[]> encoder = encoding.encoder(shape);
    long[] successes = new long[keyCount];
    long[] trials = new long[keyCount];
    long start = System.currentTimeMillis() - SPAN_MILLIS;
    long written = 0;
    try (Producer<byte[], byte[]> producer = stage.clients.producer(Map.of("linger.ms", 50))) {
      while (written < count) {
        int partition = (int) (written / 64 % Stage.PARTITIONS);
        int key = this == TIMED && partition < HOT_PARTITIONS ? 0 : nextKey.applyAsInt(random);
        boolean success = random.nextInt(50) == 0;
        trials[key]++;
        successes[key] += success ? 1 : 0;
        // Events are up to two seconds late, and so a little out of order.
        long time = start + written * SPAN_MILLIS / count - random.nextInt(2000);
        for (String value :
            this == CLICKS
                ? view(key, success, time, random)
                : List.of(shape.write("k" + key, success, time, random))) {
          var _ = producer.send(new ProducerRecord<>(TOPIC, partition, null, encoder.apply(value)));
          written++;
        }
      }
    }
    return new Truth(written, successes, trials);
  }

  private static List<String> view(int key, boolean clicked, long time, RandomGenerator random) {
    String id = "\"id\":\"" + Shape.id(random) + "\"";
    String view = Shape.view(id, "k" + key, time, random);
    return clicked
        ? List.of(view, "{\"type\":\"click\"," + id + ",\"ts\":" + time + "}")
        : List.of(view);
  }
}
