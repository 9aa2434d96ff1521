package dev.credence.streams;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Limits on one turn of background work. Each always allows a first step. */
final class Budget {
  private Budget() {}

  static BooleanSupplier of(Duration time) {
    long deadline = System.nanoTime() + time.toNanos();
    BooleanSupplier first = ofSteps(1);
    return () -> first.getAsBoolean() || System.nanoTime() < deadline;
  }

  static BooleanSupplier ofSteps(int steps) {
    int[] left = {steps};
    return () -> left[0]-- > 0;
  }
}
