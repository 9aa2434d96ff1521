package dev.credence.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.storage.Section;
import dev.credence.message.Estimate;
import dev.credence.message.Ranking;
import dev.credence.message.StableHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The intervals of a shard's arms, on the heap, to find the highest or the lowest without reading
 * the store. It only names candidates, which a query then reads. Threads may share it.
 *
 * <p>A query passes over all the arms, so they lie in plain arrays, at about 30 bytes each and
 * their names. Past its budget the index lets go of arms that are near neither end, and notes how
 * good the best of those was.
 */
public final class RankIndex {
  /** A key and an arm, which has the empty name if there is none. */
  public record Candidate(String key, String arm) {}

  private static final int BYTES_OF_AN_ARM = 32;
  private static final int FIRST_ARMS = 16;

  private final long budget;
  private boolean complete;
  private Arms arms = new Arms();

  /** For each {@link Ranking}, the best score that was let go of. */
  private final float[] dropped = {Float.NEGATIVE_INFINITY, Float.NEGATIVE_INFINITY};

  /** The same, since the last pass over all the arms began. */
  private final float[] droppedInPass = dropped.clone();

  /**
   * A hash table with linear probing, whose slots hold an arm's place plus one. A deleted arm's
   * scores are not numbers.
   */
  private static final class Arms {
    int size;
    int[] slots = new int[2 * FIRST_ARMS];
    int[] hashes = new int[FIRST_ARMS];
    int[] starts = new int[FIRST_ARMS + 1];
    byte[] names = new byte[0];
    final float[][] scores = new float[2][FIRST_ARMS];

    void put(byte[] name, int hash, float highest, float lowest) {
      int slot = hash & (slots.length - 1);
      for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
        int arm = slots[slot] - 1;
        if (hashes[arm] == hash
            && Arrays.equals(names, starts[arm], starts[arm + 1], name, 0, name.length)) {
          break;
        }
      }
      if (slots[slot] == 0) {
        slots[slot] = append(name, hash);
      }
      scores[0][slots[slot] - 1] = highest;
      scores[1][slots[slot] - 1] = lowest;
      if (size > slots.length / 4 * 3) {
        rehash();
      }
    }

    private int append(byte[] name, int hash) {
      if (size == hashes.length) {
        int room = size + size / 2;
        hashes = Arrays.copyOf(hashes, room);
        starts = Arrays.copyOf(starts, room + 1);
        Arrays.setAll(scores, order -> Arrays.copyOf(scores[order], room));
      }
      int end = starts[size] + name.length;
      if (end > names.length) {
        names = Arrays.copyOf(names, end + end / 2);
      }
      System.arraycopy(name, 0, names, starts[size], name.length);
      hashes[size] = hash;
      starts[++size] = end;
      return size;
    }

    private void rehash() {
      slots = new int[2 * slots.length];
      for (int arm = 0; arm < size; arm++) {
        int slot = hashes[arm] & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = arm + 1;
      }
    }

    byte[] name(int arm) {
      return Arrays.copyOfRange(names, starts[arm], starts[arm + 1]);
    }

    /**
     * The byte between a key and its arm is negative, so with signed bytes a key comes before the
     * longer keys that it starts.
     */
    private int compareNames(int one, int other) {
      return Arrays.compare(
          names, starts[one], starts[one + 1], names, starts[other], starts[other + 1]);
    }

    /** Returns a key and its arm as one text, with a character between them that nobody types. */
    private String text(int arm) {
      return new String(names, starts[arm] + 1, starts[arm + 1] - starts[arm] - 1, UTF_8);
    }

    long bytes() {
      return (long) BYTES_OF_AN_ARM * size + names.length;
    }

    /** Returns the places of the best arms that pass a filter, and the worst of them first. */
    Queue<Integer> best(NameFilter filter, Ranking order, int limit) {
      byte[] prefix = Section.ARMS.key(filter.prefix());
      float[] own = scores[placeOf(order)];
      Comparator<Integer> worstFirst =
          Comparator.<Integer>comparingDouble(arm -> own[arm])
              .thenComparing((a, b) -> compareNames(b, a));
      Queue<Integer> best = new PriorityQueue<>(worstFirst);
      float toBeat = Float.NEGATIVE_INFINITY;
      for (int arm = 0; arm < size; arm++) {
        if (own[arm] >= toBeat
            && Arrays.equals(
                names,
                starts[arm],
                Math.min(starts[arm + 1], starts[arm] + prefix.length),
                prefix,
                0,
                prefix.length)
            && (own[arm] > toBeat || compareNames(arm, best.element()) < 0)
            && filter.finds(text(arm))) {
          best.add(arm);
          if (best.size() > limit) {
            best.remove();
          }
          toBeat = best.size() == limit ? own[best.element()] : toBeat;
        }
      }
      return best;
    }
  }

  /** The budget is in bytes. */
  public RankIndex(long budget) {
    this.budget = Math.min(budget, Integer.MAX_VALUE / 2);
  }

  /** Notes an arm's interval or, with none, that the arm is gone. */
  public synchronized void put(String key, String arm, Estimate.@Nullable Interval interval) {
    arms.put(
        Section.ARMS.key(key, arm),
        (int) StableHash.of(StableHash.of(3, key), arm),
        interval == null ? Float.NaN : (float) Ranking.HIGHEST.score(interval),
        interval == null ? Float.NaN : (float) Ranking.LOWEST.score(interval));
    if (arms.bytes() > budget) {
      shrink();
    }
  }

  private static int placeOf(Ranking order) {
    return order == Ranking.HIGHEST ? 0 : 1;
  }

  /**
   * Keeps the best quarter at each end, or every arm if dropping the deleted ones makes room
   * enough.
   */
  private void shrink() {
    boolean manyDeleted =
        IntStream.range(0, arms.size).filter(arm -> Float.isNaN(arms.scores[0][arm])).count()
            > arms.size / 8;
    int quarter = manyDeleted ? arms.size : arms.size / 4;
    BitSet kept = new BitSet();
    for (int order = 0; order < dropped.length; order++) {
      float[] scores = arms.scores[order];
      double[] sorted =
          IntStream.range(0, arms.size)
              .mapToDouble(arm -> scores[arm])
              .filter(score -> !Double.isNaN(score))
              .sorted()
              .toArray();
      float edge =
          sorted.length > quarter
              ? (float) sorted[sorted.length - quarter - 1]
              : Float.NEGATIVE_INFINITY;
      IntStream.concat(
              IntStream.range(0, arms.size).filter(arm -> scores[arm] > edge),
              IntStream.range(0, arms.size).filter(arm -> scores[arm] == edge))
          .limit(quarter)
          .forEach(kept::set);
      dropped[order] = Math.max(dropped[order], edge);
      droppedInPass[order] = Math.max(droppedInPass[order], edge);
    }
    Arms before = arms;
    arms = new Arms();
    kept.stream()
        .forEach(arm ->
            arms.put(
                before.name(arm),
                before.hashes[arm],
                before.scores[0][arm],
                before.scores[1][arm]));
  }

  /**
   * Returns true if some arms may be missing. They could rank differently under a new pool, so they
   * must be put again.
   */
  public synchronized boolean lacksArms() {
    return !complete || dropped[0] > Float.NEGATIVE_INFINITY;
  }

  /** Notes that every stored arm is about to be put. */
  public synchronized void beginPass() {
    Arrays.fill(droppedInPass, Float.NEGATIVE_INFINITY);
  }

  public synchronized void endPass() {
    System.arraycopy(droppedInPass, 0, dropped, 0, dropped.length);
    complete = true;
  }

  public synchronized boolean isComplete() {
    return complete;
  }

  /**
   * Returns the best arms that pass a filter, or nothing if one that was let go of could be among
   * them.
   */
  public synchronized Optional<List<Candidate>> best(NameFilter filter, Ranking order, int limit) {
    Queue<Integer> best = arms.best(filter, order, limit);
    float worst =
        best.size() < limit ? Float.NEGATIVE_INFINITY : arms.scores[placeOf(order)][best.element()];
    return worst < dropped[placeOf(order)]
        ? Optional.empty()
        : Optional.of(
            best.stream()
                .map(arm -> Section.namesIn(arms.name(arm)))
                .map(names -> new Candidate(names.get(0), names.get(1)))
                .toList());
  }
}
