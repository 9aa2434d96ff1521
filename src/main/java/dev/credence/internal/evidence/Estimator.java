package dev.credence.internal.evidence;

import dev.credence.internal.model.Level;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.timeline.Resolution;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Estimate;
import dev.credence.message.Snapshot;
import dev.credence.posterior.Posterior;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Works out posteriors, their summaries and snapshots. Quiet keys share a few counts, so it
 * remembers them.
 */
public final class Estimator {
  private static final int SLOT_BITS = 12;
  private static final int MOST_POINTS_REMEMBERED = 256;

  /** An entry is immutable, so threads may share the slots with no lock. */
  public record Entry(
      Model model, Belief belief, Posterior posterior, Estimate estimate, double expectedRewards) {}

  /** The whole process shares the slots, so that memory does not grow with the partitions. */
  private static final @Nullable Entry[] SLOTS = new Entry[1 << SLOT_BITS];

  private final boolean publishGrid;

  public Estimator(boolean publishGrid) {
    this.publishGrid = publishGrid;
  }

  /** Returns a posterior, with no summary unless that is remembered with it. */
  public Posterior posterior(Model model, Belief belief) {
    return belief.parts().size() == 1
        ? of(model, belief).posterior
        : belief.posterior(model.grid());
  }

  public Entry of(Model model, Belief belief) {
    if (belief.parts().size() > 1) {
      return workOut(model, belief);
    }
    long bits =
        Double.doubleToLongBits(belief.settled().trials() * Math.PI + belief.settled().successes())
            + belief.prior().hashCode()
            + model.fingerprint()
            + (publishGrid ? 1 : 0);
    int slot = (int) ((bits * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - SLOT_BITS));
    Entry entry = SLOTS[slot];
    if (entry == null
        || entry.model.fingerprint() != model.fingerprint()
        || !entry.belief.equals(belief)
        || (entry.estimate.support() != null) != publishGrid) {
      entry = workOut(model, belief);
      if (entry.posterior.support().size() <= MOST_POINTS_REMEMBERED) {
        SLOTS[slot] = entry;
      }
    }
    return entry;
  }

  private Entry workOut(Model model, Belief belief) {
    Posterior posterior = belief.posterior(model.grid());
    return new Entry(
        model,
        belief,
        posterior,
        summarize(model, belief, posterior),
        belief.expectedRewards(model.grid(), posterior));
  }

  public Snapshot snapshot(KeyState state, ArmState arm, Instant time) {
    return snapshot(state, arm, state.belief(arm.name()), time);
  }

  public Snapshot snapshot(KeyState state, ArmState arm, Belief belief, Instant time) {
    Step totals = arm.evidence().totals();
    OptionalLong jump = belief.lastJump();
    Entry entry = of(state.model(), belief);
    return new Snapshot(
        state.key(),
        ArmState.visible(arm.name()),
        state.model().name(),
        time,
        arm.evidence().newest() == 0 && arm.evidence().trials() == 0
            ? null
            : Instant.ofEpochMilli(arm.evidence().newest()),
        totals.successes(),
        totals.trials(),
        state.model().memory() instanceof Memory.All ? null : belief.counts(),
        jump.isEmpty()
            ? null
            : Instant.ofEpochMilli(Resolution.TIERED.startOf(jump.getAsLong(), state.clock())),
        belief.isMaturing() ? entry.expectedRewards : null,
        state.model().learnsPrior() ? belief.prior().summary(state.model().grid()) : null,
        entry.estimate);
  }

  private Estimate summarize(Model model, Belief belief, Posterior posterior) {
    double tail = (1 - model.credibleMass()) / 2;
    Map<String, Double> levels =
        model.levels().isEmpty() ? null : Level.project(posterior, model.levels());
    return new Estimate(
        posterior.mean(),
        posterior.sd(),
        posterior.quantile(0.5),
        new Estimate.Interval(
            model.credibleMass(), posterior.quantile(tail), posterior.quantile(1 - tail)),
        model.grid().predictive(posterior),
        levels,
        levels == null ? null : expectedRank(levels.values()),
        model.grid().fitsPoorly(belief.settled().successes(), belief.settled().failures()),
        // After a jump the prior has little say.
        belief.lastJump().isEmpty() && belief.isMostlyPrior(model),
        publishGrid ? posterior.support() : null,
        publishGrid ? posterior.probs() : null);
  }

  private static double expectedRank(Collection<Double> levels) {
    double expected = 0;
    int rank = 1;
    for (double probability : levels) {
      expected += rank++ * probability;
    }
    return expected;
  }
}
