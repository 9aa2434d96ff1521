package dev.credence.internal.schema;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry, with the schemas that have been fetched from it. A fetch is tried again until
 * the registry answers, so an outage never makes a record unreadable. Threads may share it.
 */
public final class Registry {
  private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

  /** A schema never changes, but an id that is unknown may become known. */
  private static final Duration UNKNOWN_FOR = Duration.ofSeconds(30);

  private static final int MOST_REMEMBERED = 20_000;
  private static final int FETCHES_AT_ONCE = 4;

  private final String url;
  private final RegistryClient client;
  private final AsyncLoadingCache<Integer, Registered> byId;

  /** Why each of the fetches that are failing does so. */
  private final Map<Integer, String> failures = new ConcurrentHashMap<>();

  /** Connects only when a schema is needed. */
  public Registry(String url, @Nullable String username, String password) {
    this.url = url;
    client = new RegistryClient(url, username, password);
    ThreadPoolExecutor fetchers =
        new ThreadPoolExecutor(
            FETCHES_AT_ONCE,
            FETCHES_AT_ONCE,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("credence-registry").daemon().factory());
    fetchers.allowCoreThreadTimeOut(true);
    byId =
        Caffeine.newBuilder()
            .executor(fetchers)
            .maximumSize(MOST_REMEMBERED)
            .expireAfter(
                Expiry.creating((Integer id, Registered found) ->
                    found.problem() == null ? ChronoUnit.CENTURIES.getDuration() : UNKNOWN_FOR))
            .buildAsync(
                (Integer id, Executor executor) -> fetch(id, executor, new CompletableFuture<>()));
  }

  /** Returns what the registry has under an id, and starts to fetch it if need be. */
  public CompletableFuture<Registered> get(int id) {
    return id < 0
        ? CompletableFuture.completedFuture(
            new Registered(null, "the value starts with a zero, but not with a schema's id"))
        : byId.get(id);
  }

  /**
   * Each attempt is a task of its own, so that ids which keep failing do not hold the others up.
   */
  private CompletableFuture<Registered> fetch(
      int id, Executor executor, CompletableFuture<Registered> result) {
    executor.execute(() -> {
      try {
        finish(id, client.fetch(id), result);
      } catch (IOException | InterruptedException e) {
        failures.put(id, String.valueOf(e.getMessage()));
        CompletableFuture.delayedExecutor(RETRY_AFTER.toMillis(), TimeUnit.MILLISECONDS, executor)
            .execute(() -> {
              var _ = fetch(id, executor, result);
            });
      } catch (RuntimeException | StackOverflowError | LinkageError e) {
        // The parsers are not ours, and no schema may stop the stream.
        finish(
            id,
            new Registered(null, "the schema with the id " + id + " cannot be read: " + e),
            result);
      }
    });
    return result;
  }

  private void finish(int id, Registered found, CompletableFuture<Registered> result) {
    failures.remove(id);
    result.complete(found);
  }

  /** Says why records are waiting for the registry, if any are. */
  public Optional<String> outage() {
    return failures.values().stream()
        .findAny()
        .map(cause -> "records are waiting for the schema registry at " + url + ", as " + cause);
  }
}
