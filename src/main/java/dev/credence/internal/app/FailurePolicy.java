package dev.credence.internal.app;

import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.storage.UnusableState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;

/** Replaces a failed thread, unless the fault is one that a new thread would meet again. */
final class FailurePolicy implements StreamsUncaughtExceptionHandler {
  private static final int MOST_FAILURES = 5;
  private static final Duration PERIOD = Duration.ofMinutes(2);
  private static final List<Class<? extends Throwable>> HOPELESS =
      List.of(
          Error.class,
          UnusableState.class,
          AuthenticationException.class,
          AuthorizationException.class,
          FencedInstanceIdException.class,
          MissingSourceTopicException.class,
          RecordTooLargeException.class);

  private final Consumer<String> notices;
  private final Consumer<Throwable> giveUp;
  private final Deque<Instant> failures = new ArrayDeque<>();

  FailurePolicy(Consumer<String> notices, Consumer<Throwable> giveUp) {
    this.notices = notices;
    this.giveUp = giveUp;
  }

  @Override
  public synchronized StreamThreadExceptionResponse handle(Throwable failure) {
    Instant now = Instant.now();
    failures.add(now);
    failures.removeIf(time -> time.isBefore(now.minus(PERIOD)));
    boolean hopeless =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(cause -> HOPELESS.stream().anyMatch(kind -> kind.isInstance(cause)));
    if (hopeless || failures.size() > MOST_FAILURES) {
      giveUp.accept(failure);
      return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }
    notices.accept(new ClusterProblem("Replacing a thread that failed", failure).getMessage());
    return StreamThreadExceptionResponse.REPLACE_THREAD;
  }
}
