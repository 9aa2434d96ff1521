package dev.credence.internal.learning;

import static java.util.Objects.requireNonNullElse;

import dev.credence.message.Counts;
import dev.credence.message.StableHash;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The counts of some of a model's keys. The keys with the lowest hashes are kept, so the choice
 * depends neither on their counts nor on their order. Sparse keys say little each and share their
 * counts, so many more of them are used.
 */
public final class KeySample {
  private static final int ARMS_FOR_EACH_DISTINCT_ARM = 8;

  /** One key's arms must not crowd out the other keys. */
  private static final int MOST_ARMS_OF_A_KEY = 32;

  /**
   * More trials than this say no more of a population, and would leave no digits in the evidence.
   */
  private static final double MOST_TRIALS = 1e11;

  /** Evidence that has faded to less is none. */
  private static final double FEWEST_TRIALS = 1e-3;

  /**
   * The seed differs from the partitioner's, under which one partition's keys are alike in some
   * bits.
   */
  private static final long SEED = 2;

  private final int mostDistinctArms;
  private final NavigableMap<Long, List<Counts>> byHash = new TreeMap<>();
  private int arms;

  /** Once the sample is full, only a key with at most this hash can enter. */
  private long highestHash = Long.MAX_VALUE;

  /** The limit bounds the work of a fit. */
  public KeySample(int mostDistinctArms) {
    this.mostDistinctArms = mostDistinctArms;
  }

  static Counts bounded(Counts arm) {
    return arm.trials() < FEWEST_TRIALS
        ? Counts.NONE
        : arm.trials() <= MOST_TRIALS
            ? arm
            : new Counts(arm.successes() / arm.trials() * MOST_TRIALS, MOST_TRIALS);
  }

  /** Returns the counts of the arms that have trials. */
  static List<Counts> tried(Stream<Counts> arms) {
    return arms.map(KeySample::bounded).filter(arm -> arm.trials() > 0).toList();
  }

  /**
   * Notes a key's arms as they are now, which for a deleted key are none. Returns true if the
   * sample changed.
   */
  public boolean offer(String key, Supplier<Map<String, Counts>> countsByArm) {
    long hash = StableHash.of(SEED, key);
    if (hash > highestHash) {
      return false;
    }
    List<Counts> counts = chosen(countsByArm.get(), hash);
    List<Counts> before =
        requireNonNullElse(
            counts.isEmpty() ? byHash.remove(hash) : byHash.put(hash, counts), List.of());
    arms += counts.size() - before.size();
    int mostArms = ARMS_FOR_EACH_DISTINCT_ARM * mostDistinctArms;
    while (arms > mostArms) {
      arms -= byHash.pollLastEntry().getValue().size();
      highestHash = byHash.lastKey();
    }
    if (arms < mostArms / 2) {
      highestHash = Long.MAX_VALUE;
    }
    return !counts.equals(before);
  }

  /**
   * The arms are taken by hash and then sorted, so that keys with the same counts look the same.
   */
  private static List<Counts> chosen(Map<String, Counts> all, long seed) {
    if (all.size() == 1) {
      return tried(all.values().stream());
    }
    return tried(
        all.entrySet().stream()
            .sorted(Comparator.comparingLong(arm -> StableHash.of(seed, arm.getKey())))
            .limit(MOST_ARMS_OF_A_KEY)
            .map(Map.Entry::getValue)
            .sorted(
                Comparator.comparingDouble(Counts::trials).thenComparingDouble(Counts::successes)));
  }

  public boolean isEmpty() {
    return byHash.isEmpty();
  }

  /** Returns the distinct counts of the first keys, each with the number of keys that have them. */
  public Map<List<Counts>, Integer> tally() {
    Map<List<Counts>, Integer> tally = new LinkedHashMap<>();
    int distinctArms = 0;
    for (List<Counts> key : byHash.values()) {
      if (distinctArms >= mostDistinctArms) {
        break;
      }
      distinctArms += tally.merge(key, 1, Integer::sum) == 1 ? key.size() : 0;
    }
    return tally;
  }
}
