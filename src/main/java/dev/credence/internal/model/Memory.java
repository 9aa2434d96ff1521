package dev.credence.internal.model;

import java.time.Duration;

/** How long evidence counts. It ages by its key's clock, which is the key's newest observation. */
public sealed interface Memory {
  /** Lifetime counts. */
  Memory ALL = new All();

  /** Evidence never fades. */
  record All() implements Memory {}

  /** Evidence loses half its weight in each period. */
  record HalfLife(Duration period) implements Memory {}

  /** Evidence counts fully within the window, which moves in sixtieths, and then not at all. */
  record Window(Duration length) implements Memory {}
}
