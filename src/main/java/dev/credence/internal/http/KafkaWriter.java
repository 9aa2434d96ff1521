package dev.credence.internal.http;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Configuration;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Writes to Kafka for the API, and returns once Kafka has the records. */
final class KafkaWriter implements AutoCloseable {
  private static final Map<String, Object> PROMPT =
      Map.of(
          ProducerConfig.LINGER_MS_CONFIG, 0,
          ProducerConfig.MAX_BLOCK_MS_CONFIG, 5000,
          ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 5000,
          ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 10_000,
          // Requests come a few records at a time, which a large or compressed batch only slows.
          ProducerConfig.BATCH_SIZE_CONFIG, 16 * 1024,
          ProducerConfig.COMPRESSION_TYPE_CONFIG, "none");

  private record Body(
      List<ProducerRecord<byte[], byte[]>> records, CompletableFuture<Void> written) {}

  private final Clients clients;
  private final String transactionalId;
  private final Producer<byte[], byte[]> plain;
  private final Queue<Body> waiting = new ConcurrentLinkedQueue<>();
  private @Nullable Producer<byte[], byte[]> transactional;

  KafkaWriter(Configuration settings, String instanceId) {
    clients = new Clients(settings);
    transactionalId = settings.name() + "-http-" + instanceId;
    plain = clients.producer(PROMPT);
  }

  /** Writes all of the records or none. One record needs no transaction for that. */
  void write(List<ProducerRecord<byte[], byte[]>> records) {
    if (records.size() == 1) {
      await(plain.send(records.getFirst()));
    } else if (!records.isEmpty()) {
      Body body = new Body(records, new CompletableFuture<>());
      waiting.add(body);
      commitWaiting(body);
      await(body.written);
    }
  }

  /** The bodies that arrive during one transaction share the next. */
  private synchronized void commitWaiting(Body mine) {
    if (mine.written.isDone()) {
      return;
    }
    List<Body> bodies = Stream.generate(waiting::poll).takeWhile(Objects::nonNull).toList();
    try {
      Producer<byte[], byte[]> producer = transactional();
      producer.beginTransaction();
      for (Body body : bodies) {
        for (ProducerRecord<byte[], byte[]> record : body.records) {
          var _ = producer.send(record); // A failure also fails the commit.
        }
      }
      producer.commitTransaction();
      bodies.forEach(body -> body.written.complete(null));
    } catch (RuntimeException e) {
      bodies.forEach(body -> body.written.completeExceptionally(e));
      // The next producer with this id settles whatever this one left open.
      closeTransactional();
    }
  }

  private Producer<byte[], byte[]> transactional() {
    if (transactional == null) {
      Map<String, Object> config = new HashMap<>(PROMPT);
      config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
      config.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 15_000);
      transactional = clients.producer(config);
      transactional.initTransactions();
    }
    return transactional;
  }

  private static void await(Future<?> result) {
    try {
      Futures.await(result, "Kafka did not confirm the write");
    } catch (ClusterProblem e) {
      throw Problem.unavailable(e.getMessage());
    }
  }

  private synchronized void closeTransactional() {
    if (transactional != null) {
      transactional.close(Duration.ZERO);
      transactional = null;
    }
  }

  @Override
  public void close() {
    plain.close(Duration.ofSeconds(2));
    closeTransactional();
  }
}
