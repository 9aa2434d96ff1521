package dev.credence.message;

import java.util.Comparator;

/**
 * An order of arms, by the near end of their credible intervals. So under a uniform prior, 0 of 5
 * does not outrank 159 of 3,000.
 */
public enum Ranking {
  /** The highest lower end comes first. */
  HIGHEST,

  /** The lowest upper end comes first. */
  LOWEST;

  /** Returns a number that is larger the earlier an interval comes. */
  public double score(Estimate.Interval interval) {
    return this == HIGHEST ? interval.low() : -interval.high();
  }

  /** Returns this order for snapshots. Ties go by key and arm. */
  public Comparator<Snapshot> comparator() {
    return Comparator.comparingDouble(
            (Snapshot snapshot) -> -score(snapshot.estimate().credibleInterval()))
        .thenComparing(Snapshot::key)
        .thenComparing(Snapshot::arm, Comparator.nullsFirst(Comparator.naturalOrder()));
  }
}
