package dev.credence.internal.model;

import dev.credence.message.Counts;
import dev.credence.message.StableHash;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Prior;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The treatment of the keys that match a pattern.
 *
 * @param priorStrength how many trials the prior is worth
 * @param onUpdate whether each publication of the weights also draws a decision
 * @param fingerprint changes whenever a setting that shows in the output does
 */
public record Model(
    String name,
    KeyPattern pattern,
    Grid grid,
    PriorKind priorKind,
    double priorStrength,
    Memory memory,
    @Nullable Duration expireAfter,
    double credibleMass,
    List<Level> levels,
    List<AlertRule> alerts,
    Policy policy,
    boolean onUpdate,
    long fingerprint) {
  /** Where the prior comes from. A model that learns it has a uniform one in its grid. */
  public enum PriorKind {
    DEFAULT,
    STATED,
    LEARNED
  }

  private static final int FEW_TRIALS = 10;

  public boolean learnsPrior() {
    return priorKind == PriorKind.LEARNED;
  }

  /**
   * Returns the name under which what is learned is kept. Other settings can change without losing
   * that.
   */
  public String poolName() {
    return pattern.toString();
  }

  /**
   * Returns true if a posterior says more of the prior than of these counts: the prior is worth as
   * many trials, or it alone supplies one of the two outcomes to a handful of trials.
   */
  public static boolean isMostlyPrior(Counts counts, double priorStrength) {
    // The strength is worked out on the grid, so it is a little off.
    return counts.trials() <= 1.01 * priorStrength
        || (counts.trials() < FEW_TRIALS && Math.min(counts.successes(), counts.failures()) < 1);
  }

  Model withArms(UnaryOperator<Policy.Arms> change) {
    Policy changed = policy instanceof Policy.Arms arms ? change.apply(arms) : policy;
    return new Model(
        name,
        pattern,
        grid,
        priorKind,
        priorStrength,
        memory,
        expireAfter,
        credibleMass,
        levels,
        alerts,
        changed,
        onUpdate,
        fingerprint);
  }

  Model withPrior(PriorKind kind) {
    Grid uniform = grid.withPrior(new Prior.Uniform());
    Memory over =
        memory instanceof Memory.Adaptive adaptive
            ? Memory.adaptive(uniform, adaptive.changeEvery())
            : memory;
    Policy unlimited = policy instanceof Policy.Arms arms ? arms.withNoLimitOnNewArms() : policy;
    return new Model(
        name,
        pattern,
        uniform,
        kind,
        uniform.priorStrength(),
        over,
        expireAfter,
        credibleMass,
        levels,
        alerts,
        unlimited,
        onUpdate,
        StableHash.of(fingerprint, kind.name()));
  }
}
