package dev.credence.engine;

import dev.credence.message.StableHash;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells that an id is surely not in the store, which is so for nearly every new trial and costs the
 * store most to find out. It is a series of Bloom filters, each dropped with its last batch, and
 * takes two to three bytes for each id.
 */
final class KeptIds {
  private static final int IDS_IN_A_WORD = 4;
  private static final int BITS_FOR_AN_ID = 6;
  private static final int FEWEST_WORDS = 1 << 10;

  /** 16 MB. Past it, as in a vast backlog, every id has to be looked up in the store. */
  private static final int MOST_WORDS = 1 << 21;

  /** All of an id's bits lie in one word, so a lookup misses the processor's cache only once. */
  private static final class Filter {
    final long[] words;
    long room;
    long lastBatch;

    Filter(long ids) {
      words = new long[(int) Math.max(FEWEST_WORDS, ids / IDS_IN_A_WORD)];
      room = (long) words.length * IDS_IN_A_WORD;
    }

    int wordOf(long hash) {
      return (int) (((hash >>> 36) * words.length) >>> 28);
    }
  }

  private final List<Filter> filters = new ArrayList<>();

  /** The last batch with an id that is in no filter, while that batch is kept; otherwise 0. */
  private long unfiltered;

  void add(String id, long batch) {
    if (filters.isEmpty() || filters.get(filters.size() - 1).room == 0) {
      long words = filters.stream().mapToLong(filter -> filter.words.length).sum();
      if (words > MOST_WORDS) {
        unfiltered = batch;
        return;
      }
      // Half of what is kept: few filters while the store grows, and no growth once it is steady.
      filters.add(new Filter(words * IDS_IN_A_WORD / 2));
    }
    Filter newest = filters.get(filters.size() - 1);
    long hash = hash(id);
    newest.words[newest.wordOf(hash)] |= bitsOf(hash);
    newest.room--;
    newest.lastBatch = batch;
  }

  boolean mayHold(String id) {
    long hash = hash(id);
    long bits = bitsOf(hash);
    for (Filter filter : filters) {
      if ((filter.words[filter.wordOf(hash)] & bits) == bits) {
        return true;
      }
    }
    return unfiltered > 0;
  }

  void dropThrough(long batch) {
    filters.removeIf(filter -> filter.lastBatch <= batch);
    unfiltered = unfiltered > batch ? unfiltered : 0;
  }

  /** Not the partitions' seed, or all the ids of one partition would be alike in some bits. */
  private static long hash(String id) {
    return StableHash.of(1, id);
  }

  private static long bitsOf(long hash) {
    long bits = 0;
    for (int i = 0; i < BITS_FOR_AN_ID; i++) {
      bits |= 1L << (hash >>> (6 * i));
    }
    return bits;
  }
}
