package dev.credence.internal.progress;

/** How far the input has been read. Neither the clock nor event time can tell, during a backlog. */
public interface Progress {
  /** The progress of input that has all been read. */
  Progress COMPLETE = time -> true;

  /** Returns true only if all input that was written before {@code time} has reached this stage. */
  boolean reached(long time);
}
