package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Counts;
import org.jspecify.annotations.Nullable;

/**
 * The counts that determine a posterior. The same type is a batch's delta and an arm's stored
 * value, and merging gives the same result in any order. A retraction can come before its
 * observation, so the sums may be negative, and are bounded only when they are used.
 */
public final class Evidence {
  private long successes;
  private long trials;

  /** The time of the newest observation. */
  private long newest;

  /** This is absent unless the memory fades. */
  private final @Nullable FadingCounts fading;

  public Evidence(Memory memory) {
    this(0, 0, 0, FadingCounts.under(memory));
  }

  private Evidence(long successes, long trials, long newest, @Nullable FadingCounts fading) {
    this.successes = successes;
    this.trials = trials;
    this.newest = newest;
    this.fading = fading;
  }

  /** Adds counts. A reward is one success and no trial, at the time of the trial that it flips. */
  public void add(long moreSuccesses, long moreTrials, long time) {
    successes += moreSuccesses;
    trials += moreTrials;
    newest = Math.max(newest, time);
    if (fading != null) {
      fading.add((double) moreSuccesses, (double) moreTrials, time);
    }
  }

  void merge(Evidence delta) {
    trials += delta.trials;
    successes += delta.successes;
    newest = Math.max(newest, delta.newest);
    if (fading != null) {
      fading.addAll(requireNonNull(delta.under(fading.memory(), delta.newest).fading));
    }
  }

  /** Returns evidence that does not change when this does. */
  Evidence copy() {
    Evidence copy = new Evidence(memory());
    copy.merge(this);
    return copy;
  }

  /** Returns the totals, with the time of the newest observation. */
  public Step totals() {
    return sums().bounded();
  }

  /** Returns the plain sums, which equal those of the timeline and the undated counts. */
  Step sums() {
    return new Step(newest, successes, trials);
  }

  /** Makes what is dated after a time as old as that time. Returns true if anything was. */
  boolean moveBackTo(long time) {
    if (newest <= time) {
      return false;
    }
    newest = time;
    if (fading != null) {
      fading.moveBackTo(time);
    }
    return true;
  }

  /** Returns this under another memory: the counts in use become evidence at the key's clock. */
  Evidence under(Memory memory, long clock) {
    if (fading == null ? !Memory.fades(memory) : memory.equals(fading.memory())) {
      return this;
    }
    FadingCounts carried = FadingCounts.under(memory);
    if (carried != null) {
      Counts inUse = inUse(clock);
      carried.add(inUse.successes(), inUse.trials(), clock);
    }
    return new Evidence(successes, trials, newest, carried);
  }

  /** Returns the counts that the posterior rests on when the key's clock reads {@code clock}. */
  public Counts inUse(long clock) {
    Counts counts = weightAt(clock);
    double inUse = Math.max(0, counts.trials());
    return new Counts(Math.max(0, Math.min(counts.successes(), inUse)), inUse);
  }

  /**
   * Returns the faded counts. Those of a delta can have more successes than trials, from rewards.
   */
  Counts weightAt(long clock) {
    return fading == null ? new Counts((double) successes, (double) trials) : fading.at(clock);
  }

  Memory memory() {
    return fading == null ? Memory.ALL : fading.memory();
  }

  public long successes() {
    return successes;
  }

  public long trials() {
    return trials;
  }

  public long newest() {
    return newest;
  }

  public void write(Packer out) {
    FadingCounts.write(fading, out.number(successes).number(trials).number(newest));
  }

  public static Evidence read(Unpacker in) {
    return new Evidence(in.number(), in.number(), in.number(), FadingCounts.read(in));
  }
}
