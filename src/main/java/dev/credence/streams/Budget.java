package dev.credence.streams;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A limit on one turn of background work. It always allows a first step. */
final class Budget implements BooleanSupplier {
  private final long deadline;
  private boolean started;

  private Budget(long deadline) {
    this.deadline = deadline;
  }

  static Budget of(Duration time) {
    return new Budget(System.nanoTime() + time.toNanos());
  }

  @Override
  public boolean getAsBoolean() {
    boolean allowed = !started || System.nanoTime() < deadline;
    started = true;
    return allowed;
  }
}
