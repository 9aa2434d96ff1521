package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Tail;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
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

  /** When each request is to be sent, by {@link System#nanoTime}. */
  private record Schedule(long start, int ticks) {
    long due(int tick) {
      return start + tick * (Asker.TICK_MILLIS * 1_000_000L);
    }

    void await(int tick) {
      LockSupport.parkNanos(due(tick) - System.nanoTime());
    }

    boolean isOverBy(Duration time) {
      return System.nanoTime() > due(ticks) + time.toNanos();
    }
  }

  private static void measure(
      String title, Stage stage, String name, int ticks, int eventsEachTick, boolean newKeys)
      throws Exception {
    int warmUp = eventsEachTick > 1000 ? WARM_UP_TICKS : 200;
    Schedule schedule = new Schedule(System.nanoTime() + 1_000_000_000, warmUp + ticks);
    try (Tail decisions = new Tail(stage.clients, name + ".decisions");
        ExecutorService senders = Executors.newCachedThreadPool()) {
      decisions.readAll(earlier -> {});
      Future<?> asking = senders.submit(() -> ask(stage, name, schedule));
      Future<?> observing =
          senders.submit(() -> observe(stage, name, schedule, eventsEachTick, newKeys));
      long[] sorted = Arrays.stream(waits(decisions, schedule)).skip(warmUp).sorted().toArray();
      asking.get();
      observing.get();
      System.out.printf(
          "  %-40s p50 %4d ms, p99 %4d ms%n", title, sorted[ticks / 2], sorted[ticks * 99 / 100]);
    }
  }

  private static void ask(Stage stage, String name, Schedule schedule) {
    try (Producer<byte[], byte[]> requests = stage.clients.producer(Map.of("linger.ms", 0))) {
      for (int tick = 0; tick < schedule.ticks; tick++) {
        schedule.await(tick);
        var _ =
            requests.send(
                new ProducerRecord<>(name + ".requests", Asker.key(tick), Asker.request(tick)));
      }
    }
  }

  private static void observe(
      Stage stage, String name, Schedule schedule, int eventsEachTick, boolean newKeys) {
    int size = eventsEachTick * TICKS_IN_A_BATCH;
    try (BatchWriter writer = new BatchWriter(stage.servers)) {
      for (int batch = 0; size > 0 && batch < schedule.ticks / TICKS_IN_A_BATCH; batch++) {
        schedule.await(batch * TICKS_IN_A_BATCH);
        writer.write(
            name + ".observations", batch % Stage.PARTITIONS, events(batch * size, size, newKeys));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (schedule.isOverBy(Duration.ofSeconds(1))) {
      throw new IllegalStateException("the events could not be sent at their rate");
    }
  }

  /** Returns how many milliseconds each request waited for its decision. */
  private static long[] waits(Tail decisions, Schedule schedule) {
    long[] waited = new long[schedule.ticks];
    AtomicInteger left = new AtomicInteger(waited.length);
    while (left.get() > 0) {
      if (schedule.isOverBy(Duration.ofMinutes(2))) {
        throw new IllegalStateException(left + " requests got no decision");
      }
      decisions.poll(
          Duration.ofMillis(100),
          record -> {
            String decision = new String(record.value(), UTF_8);
            int tick =
                Integer.parseInt(ID.matcher(decision).results().findFirst().orElseThrow().group(1));
            waited[tick] = (System.nanoTime() - schedule.due(tick)) / 1_000_000;
            left.decrementAndGet();
          });
    }
    return waited;
  }
}
