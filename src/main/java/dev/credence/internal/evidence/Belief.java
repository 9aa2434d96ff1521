package dev.credence.internal.evidence;

import dev.credence.message.Counts;
import dev.credence.posterior.Grid;
import dev.credence.posterior.JumpFilter;
import dev.credence.posterior.Posterior;
import org.jspecify.annotations.Nullable;

/**
 * What a posterior rests on.
 *
 * @param counts the counts in use; under an adaptive memory, those expected since the last jump
 * @param jumps absent where the counts alone determine the posterior
 */
public record Belief(Counts counts, @Nullable JumpFilter jumps) {
  public static final Belief PRIOR = of(Counts.NONE);

  public static Belief of(Counts counts) {
    return new Belief(counts, null);
  }

  static Belief of(JumpFilter jumps) {
    double successes = 0;
    double failures = 0;
    for (JumpFilter.Run run : jumps.runs()) {
      successes += run.probability() * run.successes();
      failures += run.probability() * run.failures();
    }
    return new Belief(new Counts(successes, successes + failures), jumps);
  }

  public Posterior posterior(Grid grid) {
    return jumps == null
        ? grid.posterior(counts.successes(), counts.failures())
        : jumps.posterior();
  }
}
