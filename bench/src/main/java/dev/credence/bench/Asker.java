package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends 200 requests a second, about the busiest keys, until it is closed. */
final class Asker implements AutoCloseable {
  static final int TICK_MILLIS = 5;
  static final String NO_WAIT = "requests: {wait: false}";

  private final Producer<byte[], byte[]> producer;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private int sent;

  Asker(Stage stage, String name) {
    producer = stage.clients.producer(Map.of("linger.ms", 0));
    var _ =
        timer.scheduleAtFixedRate(
            () -> ask(producer, name, sent++), 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  static void ask(Producer<byte[], byte[]> producer, String name, int id) {
    String key = "k" + id % 100;
    var _ =
        producer.send(
            new ProducerRecord<>(
                name + ".requests",
                key.getBytes(UTF_8),
                ("{\"key\":\"" + key + "\",\"id\":\"" + id + "\",\"arms\":[\"a\",\"b\"]}")
                    .getBytes(UTF_8)));
  }

  @Override
  public void close() {
    timer.shutdownNow();
    producer.close(Duration.ZERO);
  }
}
