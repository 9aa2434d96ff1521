package dev.credence.internal.client;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.errors.ApiException;

/** Waits for results, and turns their failures into messages for the user. */
public final class Futures {
  private Futures() {}

  /**
   * Waits for a result. A failure becomes a {@link ClusterProblem} that starts with {@code doing}.
   */
  public static <T> T await(Future<T> result, String doing) {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw new ClusterProblem(doing, requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterProblem(doing, e);
    }
  }

  /** Waits for a result, which is empty if it fails in the expected way. */
  public static <T> Optional<T> unless(
      Class<? extends ApiException> expected, Future<T> result, String doing) {
    try {
      return Optional.ofNullable(await(result, doing));
    } catch (ClusterProblem e) {
      if (expected.isInstance(e.getCause())) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
