package dev.credence.internal.evidence;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;

/**
 * An alert that is firing for an arm. It counts the trials that could resolve it, because evidence
 * that has merely faded says nothing of a recovery.
 *
 * <p>Each trial counts with the weight that it has as it arrives, and keeps that weight. So a slow
 * line can recover though its memory holds few trials, and a backfill of old ones counts for
 * nothing.
 */
public final class FiringAlert {
  private final String name;
  private Counts recovery = Counts.NONE;
  private Counts unchecked = Counts.NONE;
  private boolean corrected;

  FiringAlert(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  void count(Counts arrived) {
    recovery = recovery.plus(arrived);
    unchecked = unchecked.plus(arrived);
  }

  void noteCorrection() {
    corrected = true;
  }

  /** Returns true if trials have been retracted since the last call. */
  public boolean takeCorrected() {
    boolean taken = corrected;
    corrected = false;
    return taken;
  }

  /**
   * Returns the trials since the recovery last started. A reward for an earlier trial counts as
   * one.
   */
  public Counts recovery() {
    return new Counts(recovery.successes(), Math.max(recovery.successes(), recovery.trials()));
  }

  /** Returns the trials that have arrived since the last call. */
  public Counts takeUnchecked() {
    Counts taken = unchecked;
    unchecked = Counts.NONE;
    return taken;
  }

  /** Makes only later trials count towards a recovery. */
  public void restartRecovery() {
    recovery = Counts.NONE;
    unchecked = Counts.NONE;
  }

  void writeRecovery(Packer out) {
    out.real(recovery.successes()).real(recovery.trials());
  }

  void readRecovery(Unpacker in) {
    recovery = new Counts(in.real(), in.real());
  }
}
