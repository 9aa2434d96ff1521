package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.timeline.Past;
import dev.credence.internal.timeline.Resolution;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Counts;
import dev.credence.posterior.JumpFilter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs a {@link JumpFilter} over an arm's past.
 *
 * <p>The result depends on the steps alone. But nearly always only the last few have changed, so
 * the filter is remembered at a few places, each with a hash of the steps before it. Those are only
 * a cache, which the whole process shares.
 */
final class AdaptiveMemory {
  /** A shorter past is worked through again. */
  private static final int FEWEST_STEPS_REMEMBERED = 8;

  private static final int CHECKPOINT_BYTES = 1600;
  private static final double HEAP_SHARE = 0.05;

  private record Checkpoint(int steps, long hash, JumpFilter filter) {}

  private static final Cache<List<String>, List<Checkpoint>> BY_ARM =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight((long) (HEAP_SHARE * Runtime.getRuntime().maxMemory()))
          .weigher((List<String> name, List<Checkpoint> checkpoints) ->
              checkpoints.size() * CHECKPOINT_BYTES)
          .build();

  private AdaptiveMemory() {}

  static Belief belief(KeyState state, ArmState arm, Pending pending) {
    return belief(
        state,
        List.of(state.key(), arm.name()),
        arm.past(Resolution.TIERED, state.clock()),
        arm.faded(),
        pending);
  }

  /** Returns the belief that all the arms of a key give together. It must have some. */
  static Belief beliefOfAll(KeyState state, Pending pending) {
    List<ArmState> arms = state.arms();
    List<Step> steps = new ArrayList<>();
    arms.forEach(arm -> steps.addAll(arm.unmerged()));
    Past past =
        Past.of(
            Resolution.TIERED.merge(steps, state.clock()),
            arms.stream().map(arm -> arm.evidence().sums()).reduce(Step::plus).orElseThrow(),
            arms.stream().mapToLong(ArmState::undatedAt).max().orElseThrow());
    return belief(
        state,
        List.of(state.key()),
        past,
        arms.stream().map(ArmState::faded).reduce(Counts.NONE, Counts::plus),
        pending);
  }

  private static Belief belief(
      KeyState state, List<String> name, Past past, Counts faded, Pending pending) {
    Step last = past.steps().isEmpty() ? past.undated() : past.steps().getLast();
    // A lone step leaves no time for a jump, and keys with the same counts can share a posterior.
    if (past.steps().size() == 1 && past.undated().trials() == 0 && last.time() == state.clock()) {
      return Belief.of(state.model().grid(), last.counts(), pending);
    }
    JumpFilter filter = filter(state.model(), name, past, faded, pending);
    return Belief.of(
        last.time() < state.clock() ? filter.after(state.clock(), 0, 0) : filter, pending);
  }

  /**
   * Returns the filter after the last step.
   *
   * @param name tells this past from others in the cache
   * @param faded how much of the undated counts an earlier memory had let go of
   */
  static JumpFilter filter(
      Model model, List<String> name, Past past, Counts faded, Pending pending) {
    double trials = Math.max(0, past.undated().trials() - faded.trials());
    double successes =
        Math.max(0, Math.min(trials, past.undated().successes() - faded.successes()));
    JumpFilter start = ((Memory.Adaptive) model.memory()).start();
    List<Step> steps = past.steps();
    // With the plain counts, rewards that are still to come would seem a jump downwards.
    Counts[] settled = new Counts[steps.size()];
    Arrays.setAll(
        settled,
        i ->
            pending
                .between(i == 0 ? 0 : steps.get(i - 1).time(), steps.get(i).time())
                .settle(steps.get(i).counts()));
    long[] hashes = hashes(steps, settled, mix(mix(model.fingerprint(), successes), trials));

    boolean remembered = steps.size() >= FEWEST_STEPS_REMEMBERED;
    List<Checkpoint> checkpoints =
        new ArrayList<>(
            requireNonNullElse(remembered ? BY_ARM.getIfPresent(name) : null, List.of()));
    checkpoints.removeIf(known -> known.steps > steps.size() || known.hash != hashes[known.steps]);
    Checkpoint from =
        checkpoints.isEmpty()
            ? new Checkpoint(
                0,
                0,
                trials > 0
                    ? start.after(past.undated().time(), successes, trials - successes)
                    : start)
            : checkpoints.getLast();
    JumpFilter filter = from.filter;
    for (int done = from.steps + 1; done <= steps.size(); done++) {
      filter =
          filter.after(
              steps.get(done - 1).time(),
              settled[done - 1].successes(),
              settled[done - 1].failures());
      if (remembered && isWorthKeeping(done, steps.size())) {
        checkpoints.add(new Checkpoint(done, hashes[done], filter));
      }
    }
    if (remembered) {
      checkpoints.removeIf(known -> !isWorthKeeping(known.steps, steps.size()));
      BY_ARM.put(name, checkpoints);
    }
    return filter;
  }

  /**
   * The places lie further apart the older they are, so a late event costs about twice as many
   * steps as it is late.
   */
  private static boolean isWorthKeeping(int done, int steps) {
    int left = steps - done;
    return left <= 1
        || (done % 8 == 0 && left <= 16)
        || (done % 64 == 0 && left <= 128)
        || (done % 256 == 0 && left <= 512);
  }

  /** Returns a hash of the first n steps, for every n. */
  private static long[] hashes(List<Step> steps, Counts[] settled, long seed) {
    long[] hashes = new long[steps.size() + 1];
    hashes[0] = seed;
    for (int i = 0; i < steps.size(); i++) {
      hashes[i + 1] =
          mix(
              mix(mix(hashes[i], steps.get(i).time()), settled[i].successes()),
              settled[i].trials());
    }
    return hashes;
  }

  /**
   * The bytes are reversed because a whole number's low bits are all zero, and a product spreads
   * only those.
   */
  private static long mix(long hash, double value) {
    return mix(hash, Long.reverseBytes(Double.doubleToLongBits(value)));
  }

  private static long mix(long hash, long value) {
    long mixed = (hash ^ value) * 0x9e3779b97f4a7c15L;
    return mixed ^ mixed >>> 32;
  }
}
