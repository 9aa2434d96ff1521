package dev.credence.internal.evidence;

import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;
import java.time.Duration;

/** Counts under a half-life, kept at their newest time so that no weight exceeds 1. */
final class HalfLifeCounts extends FadingCounts {
  private final long halfLife;
  private double successes;
  private double trials;
  private long asOf;

  HalfLifeCounts(long halfLife) {
    this.halfLife = halfLife;
  }

  @Override
  Memory memory() {
    return new Memory.HalfLife(Duration.ofMillis(halfLife));
  }

  @Override
  void add(double moreSuccesses, double moreTrials, long time) {
    double kept = weight(time - asOf);
    double added = weight(asOf - time);
    successes = successes * kept + moreSuccesses * added;
    trials = trials * kept + moreTrials * added;
    asOf = Math.max(asOf, time);
  }

  @Override
  void addAll(FadingCounts other) {
    HalfLifeCounts that = (HalfLifeCounts) other;
    add(that.successes, that.trials, that.asOf);
  }

  @Override
  Counts at(long clock) {
    double kept = weight(clock - asOf);
    return new Counts(successes * kept, trials * kept);
  }

  @Override
  void moveBackTo(long time) {
    asOf = Math.min(asOf, time);
  }

  private double weight(long age) {
    return age <= 0 ? 1 : Math.pow(0.5, (double) age / halfLife);
  }

  @Override
  int storedKind() {
    return HALF_LIFE;
  }

  @Override
  void writeFields(Packer out) {
    out.number(halfLife).real(successes).real(trials).number(asOf);
  }

  static HalfLifeCounts readFields(Unpacker in) {
    HalfLifeCounts counts = new HalfLifeCounts(in.number());
    counts.add(in.real(), in.real(), in.number());
    return counts;
  }
}
