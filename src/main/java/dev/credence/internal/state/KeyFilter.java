package dev.credence.internal.state;

import dev.credence.internal.ingest.ShuffleBatch;
import java.util.stream.Stream;

/**
 * Tells most new keys from stored ones, since RocksDB takes longer to report a missing row than to
 * find one. It is a Bloom filter with all of a key's bits in one word. With too many keys it only
 * rules out fewer.
 */
final class KeyFilter {
  private static final int MOST_WORDS = 1 << 18;

  private final long[] words;
  private boolean isComplete;

  KeyFilter(long budgetBytes) {
    words = new long[Math.clamp(budgetBytes / Long.BYTES, 1, MOST_WORDS)];
  }

  void add(String key) {
    long hash = ShuffleBatch.hashWithinPartition(key);
    words[wordOf(hash)] |= bitsOf(hash);
  }

  /** Takes the stored keys in pages. Until it has had the last, no key is ruled out. */
  void addPage(Stream<String> keys, boolean isLast) {
    if (!isComplete) {
      keys.forEach(this::add);
      isComplete = isLast;
    }
  }

  boolean mayBeStored(String key) {
    if (!isComplete) {
      return true;
    }
    long hash = ShuffleBatch.hashWithinPartition(key);
    return (bitsOf(hash) & ~words[wordOf(hash)]) == 0;
  }

  private int wordOf(long hash) {
    return (int) (((hash >>> Integer.SIZE) * words.length) >>> Integer.SIZE);
  }

  /** A shift goes by the lowest six bits of its distance. */
  private static long bitsOf(long hash) {
    int low = (int) hash;
    return 1L << low | 1L << (low >>> 6) | 1L << (low >>> 12) | 1L << (low >>> 18);
  }
}
