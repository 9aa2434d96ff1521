package dev.credence.internal.pacing;

import org.apache.kafka.streams.processor.api.ProcessorContext;

/** Is told of a task's writes, so that it can ask for commits. */
public interface Commits {
  /** Asks for none, because a user's application commits at its own pace. */
  Commits LEFT_TO_HOST = urgent -> {};

  /** Notes a write to the open transaction. It is urgent if a decision may depend on it. */
  void wrote(boolean urgent);

  /**
   * Returns true if the task may take a turn at publishing now, and does not have to wait for a
   * commit.
   */
  default boolean claimTurn() {
    return true;
  }

  /** Returns one that asks for commits when the policy says so. */
  static Commits paced(Pacing pacing, ProcessorContext<?, ?> context) {
    return new PacedCommits(pacing, context);
  }
}
