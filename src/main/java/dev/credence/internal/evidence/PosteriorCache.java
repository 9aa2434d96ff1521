package dev.credence.internal.evidence;

import dev.credence.internal.model.Level;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.timeline.Resolution;
import dev.credence.message.Counts;
import dev.credence.message.Estimate;
import dev.credence.message.Snapshot;
import dev.credence.posterior.JumpFilter;
import dev.credence.posterior.Posterior;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Works out posteriors and their summaries. Quiet keys share a few counts, so it remembers them.
 */
public final class PosteriorCache {
  private static final int SLOT_BITS = 12;
  private static final int MOST_POINTS_REMEMBERED = 256;

  /** An entry is immutable, so threads may share the slots with no lock. */
  public record Entry(Model model, Counts counts, Posterior posterior, Estimate estimate) {}

  /** The whole process shares the slots, so that memory does not grow with the partitions. */
  private static final @Nullable Entry[] SLOTS = new Entry[1 << SLOT_BITS];

  private final boolean publishGrid;

  public PosteriorCache(boolean publishGrid) {
    this.publishGrid = publishGrid;
  }

  public Entry of(Model model, Belief belief) {
    JumpFilter jumps = belief.jumps();
    if (jumps == null) {
      return of(model, belief.counts());
    }
    Posterior posterior = jumps.posterior();
    // After a jump the model's prior has no say.
    return new Entry(
        model,
        belief.counts(),
        posterior,
        summarize(model, belief.counts(), posterior, jumps.lastJump().isEmpty()));
  }

  /** Returns a posterior, with no summary unless that is remembered with it. */
  public Posterior posterior(Model model, Belief belief) {
    return belief.jumps() == null
        ? of(model, belief.counts()).posterior
        : belief.posterior(model.grid());
  }

  public Entry of(Model model, Counts counts) {
    long bits =
        Double.doubleToLongBits(counts.trials() * Math.PI + counts.successes())
            + model.fingerprint()
            + (publishGrid ? 1 : 0);
    int slot = (int) ((bits * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - SLOT_BITS));
    Entry entry = SLOTS[slot];
    if (entry == null
        || entry.model.fingerprint() != model.fingerprint()
        || !entry.counts.equals(counts)
        || (entry.estimate.support() != null) != publishGrid) {
      Posterior posterior = model.grid().posterior(counts.successes(), counts.failures());
      entry = new Entry(model, counts, posterior, summarize(model, counts, posterior, true));
      if (posterior.support().size() <= MOST_POINTS_REMEMBERED) {
        SLOTS[slot] = entry;
      }
    }
    return entry;
  }

  public Snapshot snapshot(KeyState state, ArmState arm, Instant time) {
    Belief belief = state.belief(arm.name());
    OptionalLong jump = belief.jumps() == null ? OptionalLong.empty() : belief.jumps().lastJump();
    return new Snapshot(
        state.key(),
        ArmState.visible(arm.name()),
        state.model().name(),
        time,
        Instant.ofEpochMilli(arm.evidence().newest()),
        arm.evidence().successes(),
        arm.evidence().trials(),
        state.model().memory() instanceof Memory.All ? null : belief.counts(),
        jump.isEmpty()
            ? null
            : Instant.ofEpochMilli(Resolution.TIERED.startOf(jump.getAsLong(), state.clock())),
        of(state.model(), belief).estimate);
  }

  private Estimate summarize(
      Model model, Counts counts, Posterior posterior, boolean restsOnPrior) {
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
        model.grid().fitsPoorly(counts.successes(), counts.failures()),
        restsOnPrior && model.isMostlyPrior(counts),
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
