package dev.credence.internal.client;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.FileSystemException;
import org.apache.kafka.common.errors.AuthenticationException;

/** A failure outside Credence that one line explains: a broker, a topic, a port or a folder. */
public final class ClusterProblem extends RuntimeException {
  /** Creates one with a message for the user. */
  public ClusterProblem(String message) {
    super(message);
  }

  /** Creates one that says what was being done, and the deepest cause of its failure. */
  public ClusterProblem(String doing, Throwable failure) {
    super(doing + ": " + describe(failure), failure);
  }

  private static String describe(Throwable failure) {
    Throwable cause = failure;
    // Authentication failures explain themselves better than their causes do.
    while (cause.getCause() != null && !(cause instanceof AuthenticationException)) {
      cause = cause.getCause();
    }
    return cause instanceof FileSystemException
        ? cause.toString()
        : requireNonNullElse(cause.getMessage(), cause.toString());
  }
}
