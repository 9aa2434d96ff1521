package dev.credence.internal.notify;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.output.JsonInput;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.Alert;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts each committed alert until the webhook takes it. It has a thread of its own, so it never
 * holds up counting.
 */
public final class Notifier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final AlertQueue queue;
  private final WebhookClient client;
  private final Consumer<String> notices;
  private final CompletableFuture<Void> ended;
  private volatile boolean closed;
  private volatile @Nullable String outage;
  private long pauseNanos = FIRST_PAUSE.toNanos();
  private long retryAt = System.nanoTime();

  /** Starts posting to the settings' webhook. */
  public Notifier(
      Configuration settings, Admin admin, String instanceId, Consumer<String> notices) {
    this.notices = notices;
    client = new WebhookClient(requireNonNull(settings.webhook()), settings.rules());
    queue = new AlertQueue(settings, admin, instanceId);
    ended =
        CompletableFuture.runAsync(this::run, Thread.ofPlatform().name("credence-notify")::start);
  }

  /** Says in a sentence why alerts are not being delivered, if they are not. */
  public Optional<String> outage() {
    return Optional.ofNullable(outage);
  }

  private void run() {
    try (queue;
        client) {
      while (!closed) {
        try {
          deliverNext();
        } catch (RetriableException
            | RebalanceInProgressException
            | CommitFailedException passing) {
          LOG.info("Cannot keep the webhook's place; trying again", passing);
        } catch (RuntimeException e) {
          LOG.error("Cannot read the alerts; trying again", e);
          report(
              "The alerts cannot be read for the webhook (" + e.getClass().getSimpleName() + ").");
          Thread.sleep(FIRST_PAUSE);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void deliverNext() throws InterruptedException {
    ConsumerRecord<byte[], byte[]> next = queue.peek(TICK).orElse(null);
    if (next == null) {
      // What was waiting may have gone to another instance.
      outage = null;
    } else if (System.nanoTime() - retryAt < 0) {
      Thread.sleep(TICK);
    } else {
      deliver(next);
    }
  }

  private void deliver(ConsumerRecord<byte[], byte[]> record) throws InterruptedException {
    Alert alert = alertIn(record);
    Optional<String> failure = alert == null ? Optional.empty() : client.post(alert);
    if (failure.isPresent()) {
      report("Alerts are waiting for the webhook, as " + failure.get() + ".");
      retryAt = System.nanoTime() + pauseNanos;
      pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE.toNanos());
      return;
    }
    if (outage != null) {
      notices.accept("The webhook takes alerts again.");
      outage = null;
    }
    pauseNanos = FIRST_PAUSE.toNanos();
    queue.remove(record);
  }

  /** What someone else has written to the topic must not hold up the alerts behind it. */
  private @Nullable Alert alertIn(ConsumerRecord<byte[], byte[]> record) {
    try {
      Alert alert = JsonInput.decode(record.value(), Alert.class);
      Stream.of(alert.key(), alert.alert(), alert.state()).forEach(Objects::requireNonNull);
      return alert;
    } catch (RuntimeException e) {
      notices.accept(
          "The record at offset %d in partition %d of %s is not an alert, so it is not posted."
              .formatted(record.offset(), record.partition(), record.topic()));
      return null;
    }
  }

  private void report(String sentence) {
    if (!sentence.equals(outage)) {
      notices.accept(sentence);
    }
    outage = sentence;
  }

  /** Lets a post that is under way finish, so that the next start does not repeat it. */
  @Override
  public void close() {
    closed = true;
    ended.join();
  }
}
