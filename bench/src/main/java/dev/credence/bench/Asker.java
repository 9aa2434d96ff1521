package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Sends 200 requests a second, about the busiest keys, until it is closed. */
final class Asker implements AutoCloseable {
  static final int TICK_MILLIS = 5;
  static final String NO_WAIT = "requests: {wait: false}";

  private final BatchWriter writer;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> asking;
  private int sent;

  Asker(Stage stage, String name) throws IOException {
    writer = new BatchWriter(stage.servers);
    asking = timer.scheduleAtFixedRate(() -> ask(name), 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void ask(String name) {
    int id = sent++;
    try {
      writer.write(
          name + ".requests",
          id % Stage.PARTITIONS,
          new SimpleRecord(System.currentTimeMillis(), key(id), request(id)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] key(int id) {
    return keyName(id).getBytes(UTF_8);
  }

  static byte[] request(int id) {
    return ("{\"key\":\"" + keyName(id) + "\",\"id\":\"" + id + "\",\"arms\":[\"a\",\"b\"]}")
        .getBytes(UTF_8);
  }

  private static String keyName(int id) {
    return "k" + id % 100;
  }

  @Override
  public void close() throws IOException {
    timer.close();
    writer.close();
    if (asking.state() == Future.State.FAILED) {
      throw new IllegalStateException("the requests stopped", asking.exceptionNow());
    }
  }
}
