package dev.credence.internal.evidence;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;

/**
 * An alert that is firing for an arm. It counts the trials that could resolve it, because evidence
 * that has merely faded says nothing of a recovery.
 */
public final class FiringAlert {
  private final String name;

  // The arm's lifetime counts at the last check that found no sign of a recovery.
  private long successes;
  private long trials;

  FiringAlert(String name, Evidence evidence) {
    this.name = name;
    restartRecovery(evidence);
  }

  public String name() {
    return name;
  }

  /** Makes only the trials that come after this evidence count towards a recovery. */
  public void restartRecovery(Evidence evidence) {
    successes = evidence.successes();
    trials = evidence.trials();
  }

  /** Returns the trials of the recovery so far. A reward for an earlier trial counts as one. */
  public Counts recovery(Evidence evidence) {
    long newSuccesses = evidence.successes() - successes;
    return new Counts(
        (double) newSuccesses, (double) Math.max(newSuccesses, evidence.trials() - trials));
  }

  void writeRecovery(Packer out) {
    out.number(successes).number(trials);
  }

  void readRecovery(Unpacker in) {
    successes = in.number();
    trials = in.number();
  }
}
