package dev.credence.message;

/** Successes and trials, which are fractions once they have faded. */
public record Counts(double successes, double trials) {
  /** No evidence. */
  public static final Counts NONE = new Counts(0, 0);

  /** Returns the trials that were not successes. */
  public double failures() {
    return trials - successes;
  }

  /** Returns the sum of both. */
  public Counts plus(Counts other) {
    return new Counts(successes + other.successes, trials + other.trials);
  }

  /** Returns these counts with a weight. */
  public Counts times(double weight) {
    return new Counts(weight * successes, weight * trials);
  }
}
