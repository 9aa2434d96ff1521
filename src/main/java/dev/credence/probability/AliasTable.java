package dev.credence.probability;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Exact draws in O(1) after an O(n) build: Walker's alias method, built in Vose's way.
 *
 * <p>Every row is equally likely and is split between its own index and one alias. Rows are padded
 * to a power of two, so the low bits of one random long pick a row with no rejection. Its other
 * bits are the leading binary digits of a uniform fraction, to compare with the row's split; only
 * when they all agree are more digits drawn. So a draw is exact and costs the same for any total
 * weight.
 *
 * <p>Commons RNG's alias sampler is bound to one generator and rounds its weights to doubles.
 */
final class AliasTable {
  private static final int RANDOM_BITS = 63;

  /** What each row holds in all. */
  private final BigInteger total;

  /** The part of each row that belongs to its own index. */
  private final BigInteger[] own;

  /** Each row's leading digits of own / total, above its alias. */
  private final long[] rows;

  private final int rowBits;

  AliasTable(List<BigInteger> weights, BigInteger total) {
    this.total = total;
    rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(weights.size() - 1);
    rows = new long[1 << rowBits];
    own = new BigInteger[rows.length];
    Deque<Integer> light = new ArrayDeque<>();
    Deque<Integer> heavy = new ArrayDeque<>();
    for (int i = 0; i < rows.length; i++) {
      own[i] = i < weights.size() ? weights.get(i).shiftLeft(rowBits) : BigInteger.ZERO;
      rows[i] = i;
      (own[i].compareTo(total) < 0 ? light : heavy).push(i);
    }
    while (!light.isEmpty()) {
      int row = light.pop();
      int alias = heavy.pop();
      long split = own[row].shiftLeft(RANDOM_BITS - rowBits).divide(total).longValueExact();
      rows[row] = split << rowBits | alias;
      own[alias] = own[alias].add(own[row]).subtract(total);
      (own[alias].compareTo(total) < 0 ? light : heavy).push(alias);
    }
  }

  int draw(RandomGenerator random) {
    long bits = random.nextLong() >>> 1;
    int mask = rows.length - 1;
    int row = (int) bits & mask;
    long entry = rows[row];
    int alias = (int) entry & mask;
    if ((bits ^ entry) <= mask) {
      return laterDigitsFallShort(row, random) ? row : alias;
    }
    // A branch here would be mispredicted about half the time.
    return alias ^ ((row ^ alias) & (int) ((bits - entry) >> RANDOM_BITS));
  }

  private boolean laterDigitsFallShort(int row, RandomGenerator random) {
    BigInteger remainder = own[row].shiftLeft(RANDOM_BITS - rowBits).mod(total);
    return Ladder.uniformBelow(total, random).compareTo(remainder) < 0;
  }

  int rowCount() {
    return rows.length;
  }

  int alias(int row) {
    return (int) rows[row] & (rows.length - 1);
  }

  BigInteger ownPart(int row) {
    return own[row];
  }
}
