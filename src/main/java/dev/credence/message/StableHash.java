package dev.credence.message;

import java.util.random.RandomGenerator;

/** A 64-bit hash that must never change: draws, partitions and stored fingerprints depend on it. */
public final class StableHash {
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private StableHash() {}

  /** Hashes text. Pass one hash as the seed of the next to hash several. */
  public static long of(long seed, String text) {
    long hash = mix(seed + GOLDEN_RATIO) + text.length();
    int i = 0;
    for (; i + 4 <= text.length(); i += 4) {
      hash =
          mix(hash)
              ^ (text.charAt(i)
                  | (long) text.charAt(i + 1) << 16
                  | (long) text.charAt(i + 2) << 32
                  | (long) text.charAt(i + 3) << 48);
    }
    hash = i < text.length() ? mix(hash) : hash;
    for (int shift = 0; i < text.length(); i++, shift += Character.SIZE) {
      hash ^= (long) text.charAt(i) << shift;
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
