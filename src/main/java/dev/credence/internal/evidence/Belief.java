package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.learning.LearnedPrior;
import dev.credence.internal.model.Model;
import dev.credence.message.Counts;
import dev.credence.posterior.Grid;
import dev.credence.posterior.JumpFilter;
import dev.credence.posterior.Likelihood;
import dev.credence.posterior.Posterior;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a posterior rests on.
 *
 * @param counts the counts in use; under an adaptive memory, those expected since the last jump
 * @param settled the same, where a trial whose reward may still come is only a fraction of a
 *     failure
 * @param parts one for each time at which the rate may have last jumped, on the model's own grids
 * @param unrewarded the trials that may yet be rewarded; absent if none is young
 * @param prior unless it is empty, it replaces that of the grids
 */
public record Belief(
    Counts counts,
    Counts settled,
    List<Grid.Part> parts,
    OptionalLong lastJump,
    @Nullable List<Likelihood.Waiting> unrewarded,
    LearnedPrior prior) {
  /**
   * A less likely run keeps its settled counts, because the exact form costs several times as much.
   */
  private static final double LEAST_EXACT_RUN = 0.02;

  static Belief of(Grid grid, Counts counts, Pending pending) {
    Counts settled = pending.settle(counts);
    return new Belief(
        counts,
        settled,
        List.of(new Grid.Part(grid, pending.likelihood(settled), 1)),
        OptionalLong.empty(),
        unrewarded(pending),
        LearnedPrior.NONE);
  }

  /** Takes a filter that was given settled counts. */
  static Belief of(JumpFilter jumps, Pending pending) {
    Counts counts = Counts.NONE;
    Counts settled = Counts.NONE;
    List<Grid.Part> parts = new ArrayList<>();
    for (JumpFilter.Run run : jumps.likelyRuns()) {
      // A step has the time of its newest trial, so its other trials lie between that and the step
      // before.
      Pending since = pending.between(run.stepBefore(), Long.MAX_VALUE);
      Counts own = new Counts(run.successes(), run.successes() + run.failures());
      counts = counts.plus(since.plain(own).times(run.probability()));
      settled = settled.plus(own.times(run.probability()));
      parts.add(
          new Grid.Part(
              run.grid(),
              (run.probability() > LEAST_EXACT_RUN ? since : Pending.NONE).likelihood(own),
              run.probability()));
    }
    return new Belief(
        counts, settled, parts, jumps.lastJump(), unrewarded(pending), LearnedPrior.NONE);
  }

  private static @Nullable List<Likelihood.Waiting> unrewarded(Pending pending) {
    return pending.isEmpty() ? null : pending.unrewarded();
  }

  Belief with(LearnedPrior learned) {
    return learned.isEmpty()
        ? this
        : new Belief(counts, settled, parts, lastJump, unrewarded, learned);
  }

  /** Returns true if the posterior changes as time passes. */
  public boolean isMaturing() {
    return unrewarded != null;
  }

  /** Returns true if the posterior says more of its prior than of the trials. */
  public boolean isMostlyPrior(Model model) {
    return Model.isMostlyPrior(settled, prior.isEmpty() ? model.priorStrength() : prior.strength());
  }

  /** Takes the model's grid. */
  @SuppressWarnings("ReferenceEquality") // A grid has no other equality.
  public Posterior posterior(Grid grid) {
    List<Grid.Part> used = parts;
    if (!prior.isEmpty()) {
      Map<Boolean, Grid> byJump = new HashMap<>();
      used =
          parts.stream()
              .map(part ->
                  new Grid.Part(
                      byJump.computeIfAbsent(part.grid() != grid, jumped -> prior.on(grid, jumped)),
                      part.likelihood(),
                      part.probability()))
              .toList();
    }
    return used.size() == 1
        ? used.getFirst().grid().posterior(used.getFirst().likelihood())
        : grid.mixture(used);
  }

  /**
   * Returns how many rewards are still expected: for each trial with none, q·(1 − F) / (1 − q·F).
   */
  double expectedRewards(Grid grid, Posterior posterior) {
    double expected = 0;
    for (Likelihood.Waiting group : requireNonNullElse(unrewarded, List.<Likelihood.Waiting>of())) {
      for (int i = 0; i < posterior.support().size(); i++) {
        double q = grid.chanceOfTrue(posterior.support().get(i));
        expected +=
            group.trials()
                * posterior.probs().get(i)
                * q
                * (1 - group.share())
                / Math.max(Double.MIN_NORMAL, 1 - q * group.share());
      }
    }
    return expected;
  }
}
