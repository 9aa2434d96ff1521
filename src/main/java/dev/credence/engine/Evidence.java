package dev.credence.engine;

import static java.util.Objects.requireNonNull;

import dev.credence.message.Counts;
import dev.credence.model.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The counts that determine a posterior. The same type is a batch's delta and an arm's stored
 * value, and merging gives the same result in any order.
 */
final class Evidence {
  private long successes;
  private long trials;

  /** The time of the newest observation. */
  private long newest;

  /** Absent when the memory keeps everything. */
  private final @Nullable Recent recent;

  Evidence(Memory memory) {
    this(0, 0, 0, Recent.under(memory));
  }

  private Evidence(long successes, long trials, long newest, @Nullable Recent recent) {
    this.successes = successes;
    this.trials = trials;
    this.newest = newest;
    this.recent = recent;
  }

  /** A reward is one success and no trial, at the time of the trial that it flips. */
  void add(long moreSuccesses, long moreTrials, long time) {
    successes += moreSuccesses;
    trials += moreTrials;
    newest = Math.max(newest, time);
    if (recent != null) {
      recent.add((double) moreSuccesses, (double) moreTrials, time);
    }
  }

  void merge(Evidence delta) {
    trials += delta.trials;
    // A reward's trial may have been refused, and failures must not go negative.
    successes = Math.min(trials, successes + delta.successes);
    newest = Math.max(newest, delta.newest);
    if (recent != null) {
      recent.addAll(requireNonNull(delta.under(recent.memory(), delta.newest).recent));
    }
  }

  /** Returns this under another memory: the counts in use become evidence at the key's clock. */
  Evidence under(Memory memory, long clock) {
    if (memory.equals(recent == null ? Memory.ALL : recent.memory())) {
      return this;
    }
    Recent carried = Recent.under(memory);
    if (carried != null) {
      Counts inUse = inUse(clock);
      carried.add(inUse.successes(), inUse.trials(), clock);
    }
    return new Evidence(successes, trials, newest, carried);
  }

  /** Returns the counts that the posterior rests on when the key's clock reads {@code clock}. */
  Counts inUse(long clock) {
    Counts counts =
        recent == null ? new Counts((double) successes, (double) trials) : recent.at(clock);
    return new Counts(Math.min(counts.successes(), counts.trials()), counts.trials());
  }

  long successes() {
    return successes;
  }

  long trials() {
    return trials;
  }

  long newest() {
    return newest;
  }

  void write(Packer out) {
    Recent.write(recent, out.number(successes).number(trials).number(newest));
  }

  static Evidence read(Unpacker in) {
    return new Evidence(in.number(), in.number(), in.number(), Recent.read(in));
  }
}
