package dev.credence.internal.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.internal.client.Clients;
import dev.credence.internal.client.Tail;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The newest rejects of all instances, read from their topic when someone looks. */
final class RecentRejects implements AutoCloseable {
  private static final int SHOWN = 20;
  private static final Duration FRESH_FOR = Duration.ofSeconds(2);

  private final Configuration settings;
  private @Nullable Tail tail;
  private byte[] reply = {};
  private long staleAt = System.nanoTime();

  RecentRejects(Configuration settings) {
    this.settings = settings;
  }

  synchronized byte[] reply() {
    if (System.nanoTime() - staleAt >= 0) {
      if (tail == null) {
        tail = new Tail(new Clients(settings), settings.topic(Topic.REJECTS));
      }

      ObjectNode body = Json.object();
      ArrayNode rejects = body.putArray("rejects");
      tail.last(SHOWN)
          .reversed()
          .forEach(record ->
              rejects.add(
                  ((ObjectNode) Json.parse(record.value()))
                      .put("time", Instant.ofEpochMilli(record.timestamp()).toString())));
      reply = Json.bytes(body);
      staleAt = System.nanoTime() + FRESH_FOR.toNanos();
    }
    return reply;
  }

  @Override
  public synchronized void close() {
    if (tail != null) {
      tail.close();
    }
  }
}
