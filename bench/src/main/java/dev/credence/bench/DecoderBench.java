package dev.credence.bench;

import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.settings.Configuration;
import dev.credence.probability.Discrete;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** The read stage alone, on one thread and with no Kafka: from each shape's bytes to its sums. */
final class DecoderBench {
  /** So few stay in the CPU's cache, as records do that have just been decompressed. */
  private static final int EVENTS = 5000;

  private static final int PASSES = 20;

  private DecoderBench() {}

  static void run() throws IOException {
    for (Shape shape : Shape.values()) {
      for (Encoding encoding :
          shape == Shape.TIMED || shape == Shape.WIDE
              ? Encoding.values()
              : new Encoding[] {Encoding.JSON}) {
        time(shape, encoding);
      }
    }
  }

  private static void time(Shape shape, Encoding encoding) throws IOException {
    RandomGenerator random = new SplittableRandom(1);
    Discrete keys = Workload.zipf(1000);
    SnapshotBench.Sink source = new SnapshotBench.Sink();
    List<byte[]> values =
        IntStream.range(0, EVENTS)
            .mapToObj(i ->
                shape.write(
                    "k" + keys.sampleIndex(random),
                    random.nextInt(50) == 0,
                    source.now - EVENTS + i,
                    random))
            .map(encoding.encoder(shape))
            .toList();
    Configuration settings =
        Configuration.parse(
            Workload.input(shape, encoding, Path.of("bench/target").toAbsolutePath()));
    RecordReader reader =
        new RecordReader(
            settings.mappingsByTopic().get(Workload.TOPIC), settings.formatOf(Workload.TOPIC));
    EventBatch batch = new EventBatch(settings.rules());
    long best = Long.MAX_VALUE;
    for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; batch.clear()) {
      long start = System.nanoTime();
      for (int pass = 0; pass < PASSES; pass++) {
        read(reader, values, batch, source);
      }
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.printf(
        "  %-10s %-9s %5d bytes %,6d ns%n",
        shape,
        encoding,
        values.stream().mapToLong(value -> value.length).sum() / EVENTS,
        best / EVENTS / PASSES);
  }

  private static void read(
      RecordReader reader, List<byte[]> values, EventBatch batch, SnapshotBench.Sink source) {

    for (byte[] value : values) {
      batch.add(reader.read(null, value, name -> null).events().get(0), source, source.now);
    }
  }
}
