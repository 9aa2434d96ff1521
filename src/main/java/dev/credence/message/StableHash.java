package dev.credence.message;

import java.util.random.RandomGenerator;

/** A 64-bit hash that must never change: draws, partitions and stored fingerprints depend on it. */
public final class StableHash {
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private StableHash() {}

  /** Hashes text. Pass one hash as the seed of the next to hash several. */
  public static long of(long seed, String text) {
    long hash = mix(seed + GOLDEN_RATIO) + text.length();
    for (int i = 0; i < text.length(); i++) {
      if (i % 4 == 0) {
        hash = mix(hash);
      }
      hash ^= (long) text.charAt(i) << (i % 4 * Character.SIZE);
    }
    return mix(hash);
  }

  /** Returns a SplitMix64 generator, since the JDK does not promise the sequence of its own. */
  static RandomGenerator generator(long seed) {
    long[] state = {seed};
    return () -> mix(state[0] += GOLDEN_RATIO);
  }

  private static long mix(long bits) {
    long z = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
