package dev.credence.internal.model;

import dev.credence.posterior.Grid;
import dev.credence.posterior.JumpFilter;
import java.time.Duration;

/** How long evidence counts. It ages by its key's clock, which is the key's newest observation. */
public sealed interface Memory {
  /** Lifetime counts. */
  Memory ALL = new All();

  /** Returns true if evidence loses weight by age alone. */
  static boolean fades(Memory memory) {
    return memory instanceof HalfLife || memory instanceof Window;
  }

  static Memory adaptive(Grid grid, Duration changeEvery) {
    return new Adaptive(changeEvery, JumpFilter.of(grid, (double) changeEvery.toMillis()));
  }

  /**
   * Evidence counts until the rate jumps. The filter holds the model's prior, and how often jumps
   * are expected.
   */
  record Adaptive(Duration changeEvery, JumpFilter start) implements Memory {}

  /** Evidence never fades. */
  record All() implements Memory {}

  /** Evidence loses half its weight in each period. */
  record HalfLife(Duration period) implements Memory {}

  /** Evidence counts fully within the window, which moves in sixtieths, and then not at all. */
  record Window(Duration length) implements Memory {}
}
