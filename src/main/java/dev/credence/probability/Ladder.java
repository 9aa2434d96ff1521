package dev.credence.probability;

import java.math.BigInteger;
import java.util.List;
import java.util.random.RandomGenerator;

/** Exact draws in O(log n) by searching running totals, which are cheaper to build than a table. */
final class Ladder {
  private final BigInteger[] rungs;

  Ladder(List<BigInteger> weights) {
    rungs = weights.toArray(BigInteger[]::new);
    for (int i = 1; i < rungs.length; i++) {
      rungs[i] = rungs[i].add(rungs[i - 1]);
    }
  }

  int draw(RandomGenerator random) {
    int low = 0;
    int high = rungs.length - 1;
    BigInteger height = uniformBelow(rungs[high], random);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rungs[middle].compareTo(height) > 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  static BigInteger uniformBelow(BigInteger bound, RandomGenerator random) {
    byte[] bytes = new byte[bound.bitLength() / Byte.SIZE + 1];
    BigInteger candidate;
    do {
      random.nextBytes(bytes);
      candidate = new BigInteger(1, bytes).shiftRight(bytes.length * Byte.SIZE - bound.bitLength());
    } while (candidate.compareTo(bound) >= 0);
    return candidate;
  }
}
