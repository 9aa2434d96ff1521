package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Tail;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** From sending a request to reading its committed decision, at 200 requests a second. */
final class LatencyBench {

  /** Code that runs once for each commit takes about a minute to be optimized. */
  private static final int WARM_UP_TICKS = 12_000;

  private static final Pattern ID = Pattern.compile("\"id\":\"(\\d+)\"");

  /** This is 300,000 a second, about a tenth of the peak. */
  private static final int EVENTS_EACH_TICK = 1500;

  /** A producer that lingers for 20 ms makes such batches. */
  private static final int TICKS_IN_A_BATCH = 4;

  /** Made beforehand, since the sender shares the cores with what is measured. */
  private static final byte[][] COMMON =
      IntStream.range(0, 100_000).mapToObj(i -> event(i % 1000, i)).toArray(byte[][]::new);

  private LatencyBench() {}

  /** The events are of the arms that the requests ask about, so their weights keep changing. */
  private static byte[] event(long key, long number) {
    return ("{\"key\":\"k"
            + key
            + "\",\"arm\":\""
            + (number / 1000 % 2 == 0 ? "a" : "b")
            + "\",\"outcome\":"
            + (number % 53 == 0)
            + ",\"user\":\"u"
            + number
            + "\"}")
        .getBytes(UTF_8);
  }

  private static SimpleRecord[] events(int first, int count, boolean newKeys) {
    long now = System.currentTimeMillis();
    return IntStream.range(first, first + count)
        .mapToObj(number ->
            new SimpleRecord(now, newKeys ? event(number, number) : COMMON[number % COMMON.length]))
        .toArray(SimpleRecord[]::new);
  }

  static void run(boolean quick) throws Exception {
    int ticks = quick ? 2000 : 6000;
    try (Stage stage = new Stage()) {
      Stream.of("requests", "decisions", "observations")
          .forEach(topic -> stage.createTopic("bare." + topic, Map.of()));
      try (Jvm jvm = Jvm.peer(stage.folder, "4g", PassThrough.class, stage.servers, "bare")) {
        jvm.awaitPrinted("is running");
        measure(
            "pass-through, beside 300,000 events/s", stage, "bare", ticks, EVENTS_EACH_TICK, false);
      }
      try (Jvm jvm = stage.credence("credence", "4g", "")) {
        jvm.awaitPrinted("is running");
        measure(
            "credence, under 300,000 events/s", stage, "credence", ticks, EVENTS_EACH_TICK, false);
        measure("credence, with no other events", stage, "credence", 2000, 0, false);
        measure("credence, publishing a million keys", stage, "credence", 2000, 500, true);
      }
      stage.deleteTopics("credence");
      try (Jvm jvm = stage.credence("quick", "4g", Asker.NO_WAIT)) {
        jvm.awaitPrinted("is running");
        measure(
            "with wait: false, under 300,000 events/s",
            stage,
            "quick",
            ticks,
            EVENTS_EACH_TICK,
            false);
      }
    }
  }

  private static void measure(
      String title, Stage stage, String name, int ticks, int eventsEachTick, boolean newKeys)
      throws Exception {
    int warmUp = eventsEachTick > 1000 ? WARM_UP_TICKS : 200;
    String observations = name + ".observations";
    long[] waited = new long[warmUp + ticks];
    long start = System.nanoTime() + 1_000_000_000;
    IntToLongFunction due = tick -> start + tick * (Asker.TICK_MILLIS * 1_000_000L);
    try (Tail decisions = new Tail(stage.clients, name + ".decisions");
        Producer<byte[], byte[]> requests = stage.clients.producer(Map.of("linger.ms", 0));
        BatchWriter events = new BatchWriter(stage.servers);
        ExecutorService senders = Executors.newCachedThreadPool()) {
      decisions.readAll(earlier -> {});
      Future<?> asking =
          senders.submit(() -> {
            for (int tick = 0; tick < waited.length; tick++) {
              LockSupport.parkNanos(due.applyAsLong(tick) - System.nanoTime());
              var _ = requests.send(Asker.request(name, tick));
            }
          });
      Future<?> observing =
          senders.submit(() -> {
            int size = eventsEachTick * TICKS_IN_A_BATCH;
            for (int batch = 0; size > 0 && batch < waited.length / TICKS_IN_A_BATCH; batch++) {
              LockSupport.parkNanos(due.applyAsLong(batch * TICKS_IN_A_BATCH) - System.nanoTime());
              events.write(
                  observations, batch % Stage.PARTITIONS, events(batch * size, size, newKeys));
            }
            if (System.nanoTime()
                > due.applyAsLong(waited.length) + Duration.ofSeconds(1).toNanos()) {
              throw new IllegalStateException("the events could not be sent at their rate");
            }
            return null;
          });
      AtomicInteger left = new AtomicInteger(waited.length);
      while (left.get() > 0) {
        if (System.nanoTime() > due.applyAsLong(waited.length) + Duration.ofMinutes(2).toNanos()) {
          throw new IllegalStateException(left + " requests got no decision");
        }
        decisions.poll(
            Duration.ofMillis(100),
            record -> {
              int tick =
                  Integer.parseInt(
                      ID.matcher(new String(record.value(), UTF_8))
                          .results()
                          .findFirst()
                          .orElseThrow()
                          .group(1));
              waited[tick] = (System.nanoTime() - due.applyAsLong(tick)) / 1_000_000;
              left.decrementAndGet();
            });
      }
      asking.get();
      observing.get();
    }
    long[] sorted = Arrays.stream(waited).skip(warmUp).sorted().toArray();
    System.out.printf(
        "  %-40s p50 %4d ms, p99 %4d ms%n", title, sorted[ticks / 2], sorted[ticks * 99 / 100]);
  }
}
