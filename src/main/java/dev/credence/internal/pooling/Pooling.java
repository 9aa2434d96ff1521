package dev.credence.internal.pooling;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.storage.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * One shard's part in keeping the pools.
 *
 * <p>Each shard sends its lesson for a model to the shard that the model's name falls to. That one
 * fits the pool, and sends it to all. Both travel in the shuffle of deltas, so they are in order,
 * exactly once, and need no topic of their own.
 */
public final class Pooling {
  private static final long SHORTEST_REST_MILLIS = 1000;
  private static final long LONGEST_REST_MILLIS = 5000;

  private final Rules rules;
  private final ShuffleBatch.Sink shards;
  private final Pools pools;
  private final PoolFitter fitter;
  private final InputClock clock = new InputClock();
  private final Map<String, LessonWriter> writers = new HashMap<>();

  /** Resumes from a shard's table of keys. The journal must then be passed to {@link #count}. */
  public Pooling(
      Rules rules, int partition, int partitions, Table keys, ShuffleBatch.Sink shards, long now) {
    this.rules = rules;
    this.shards = shards;
    long window = rules.attribution().window().toMillis();
    pools = new Pools(keys);
    fitter = new PoolFitter(keys, partition, partitions, window);
    for (Model model : rules.models()) {
      // A model for every key hides the default one, which has the same pattern.
      writers.computeIfAbsent(
          model.poolName(),
          name -> new LessonWriter(model, keys, partition, partitions, window, now));
      if (ShuffleBatch.partitionOf(model.poolName(), partitions) == partition) {
        fitter.resume(model.poolName(), now);
      }
    }
  }

  /** A pool that rests on little moves quickly and is cheap to fit, so it is kept up more often. */
  static long restAfter(long size) {
    return Math.min(LONGEST_REST_MILLIS, SHORTEST_REST_MILLIS + size);
  }

  public Pool poolOf(Model model) {
    return pools.of(model);
  }

  public long readTo() {
    return clock.readTo();
  }

  /** Gives a key its pool, and ages its trials to where the input has been read. */
  public KeyState reckon(KeyState state, long now) {
    state.reckonWith(
        pools.of(state.model()), Math.min(now, Math.max(state.readTo(), clock.readTo())));
    return state;
  }

  /** Takes a lesson or a pool. Returns false for a shuffle record of another kind. */
  public boolean accept(byte[] batch, long now) {
    if (ShuffleBatch.LESSONS.isKindOf(batch)) {
      ShuffleBatch.LESSONS.unpack(batch).forEach(lesson -> fitter.accept(lesson, now));
    } else if (ShuffleBatch.POOLS.isKindOf(batch)) {
      ShuffleBatch.POOLS.unpack(batch).forEach(pools::accept);
    } else {
      return false;
    }
    return true;
  }

  /** Counts the delays in a journal entry, unless they are stored already. */
  public void count(List<Change> changes, long entry, long now) {
    for (Change change : changes) {
      if (change instanceof Change.Delta delta && delta.delays() != null) {
        clock.saw(delta.evidence().newest(), now);
        delta.delays().forEach(delay -> clock.saw(delay.trialTime() + delay.millis(), now));
        writerOf(rules.modelFor(delta.key())).count(delta, entry, now);
      }
    }
  }

  /** Notes a key, which has been reckoned, for its model's sample. */
  public void see(KeyState state, long now) {
    if (state.model().learnsPrior()) {
      writerOf(state.model()).see(state, now);
    }
  }

  private LessonWriter writerOf(Model model) {
    return requireNonNull(writers.get(model.poolName()));
  }

  /**
   * Returns the first journal entry that is needed to restore the delays, or the largest number.
   */
  public long firstUnstoredEntry() {
    return writers.values().stream()
        .mapToLong(LessonWriter::firstUnstoredEntry)
        .min()
        .orElseThrow();
  }

  /**
   * Returns true while alerts would be judged under a uniform prior only because the first pool is
   * on its way.
   */
  public boolean holdsAlerts() {
    return writers.values().stream().anyMatch(writer -> writer.holdsAlerts(pools));
  }

  public long nextDue() {
    long due = fitter.nextDue();
    for (LessonWriter writer : writers.values()) {
      due = Math.min(due, writer.due());
    }
    return due;
  }

  /** Finds out how far the input has been read, if ages matter here or the caller says so. */
  public void advanceClock(long now, Progress progress, boolean wanted) {
    if (wanted
        || writers.entrySet().stream()
            .anyMatch(writer ->
                writer.getValue().hasRewards() || pools.named(writer.getKey()).delays() != null)) {
      clock.advance(now, progress);
    }
  }

  /**
   * Sends the lessons and fits the pools that are due. The samples first see the keys that are
   * waiting to be published, or after a backlog those would go out under an old pool, and then all
   * over again.
   */
  public void work(
      long now,
      boolean samplesAreComplete,
      Collection<KeyState> unpublished,
      BooleanSupplier budget) {
    if (rules.models().stream()
        .anyMatch(model -> model.learnsPrior() && writerOf(model).due() <= now)) {
      for (KeyState state : unpublished) {
        if (writerOf(state.model()).due() <= now) {
          see(reckon(state, now), now);
        }
      }
    }
    writers.values().stream()
        .filter(writer -> writer.due() <= now)
        .forEach(writer -> writer.write(clock.readTo(), samplesAreComplete, now, shards));
    fitter.fitDue(now, budget, shards);
  }
}
