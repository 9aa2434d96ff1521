package dev.credence.internal.pacing;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A limit on one turn of background work. It always allows a first step. */
public final class TimeBudget implements BooleanSupplier {
  private final long deadline;
  private boolean started;

  private TimeBudget(long deadline) {
    this.deadline = deadline;
  }

  public static TimeBudget of(Duration time) {
    return new TimeBudget(System.nanoTime() + time.toNanos());
  }

  @Override
  public boolean getAsBoolean() {
    boolean allowed = !started || System.nanoTime() < deadline;
    started = true;
    return allowed;
  }
}
