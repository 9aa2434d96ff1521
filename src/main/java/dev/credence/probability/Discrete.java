package dev.credence.probability;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A distribution over the indexes 0 to n - 1, in proportion to their weights.
 *
 * <p>Weights need not sum to 1. They are kept as whole numbers in lowest terms; a double counts as
 * the decimal that it prints as, so 0.1, 0.3, 0.6 is exactly 1:3:6. The factories throw {@link
 * IllegalArgumentException} for weights that are empty, negative, not finite or all zero.
 */
public final class Discrete implements Distribution<Integer> {
  private final List<BigInteger> weights;
  private final BigInteger total;

  // Built on first use. Both have only final fields, so a race costs a second build and no more.
  private @Nullable AliasTable table;
  private @Nullable Ladder ladder;

  private Discrete(List<BigInteger> weights) {
    this.weights = weights;
    this.total = weights.stream().reduce(BigInteger.ZERO, BigInteger::add);
  }

  /** Weights of any kind of number, {@link BigInteger} and {@link BigDecimal} included. */
  public static Discrete of(List<? extends Number> weights) {
    return new Discrete(Weights.inLowestTerms(weights));
  }

  /** Whole weights. */
  public static Discrete of(long... weights) {
    return of(Arrays.stream(weights).boxed().toList());
  }

  /** Fractional weights. */
  public static Discrete of(double... weights) {
    return of(Arrays.stream(weights).boxed().toList());
  }

  /** Equal weights. */
  public static Discrete uniform(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("size must be at least 1, but is " + size);
    }
    return new Discrete(Collections.nCopies(size, BigInteger.ONE));
  }

  /** Draws an index in O(1), with no boxing. The first draw builds an alias table in O(n). */
  public int sampleIndex(RandomGenerator random) {
    AliasTable built = table;
    if (built == null) {
      built = new AliasTable(weights, total);
      table = built;
    }
    return built.draw(random);
  }

  @Override
  public Integer sample(RandomGenerator random) {
    return sampleIndex(random);
  }

  /** Draws in O(log n) with less to build first: for a distribution that is drawn from rarely. */
  public int sampleOnce(RandomGenerator random) {
    Ladder built = ladder;
    if (built == null) {
      built = new Ladder(weights);
      ladder = built;
    }
    return built.draw(random);
  }

  @Override
  public double score(Integer index) {
    return Weights.logRatio(weight(index), total);
  }

  @Override
  public double probability(Integer index) {
    return Weights.ratio(weight(index), total);
  }

  @Override
  public List<Integer> support() {
    return indexes().stream().filter(index -> weight(index).signum() > 0).toList();
  }

  /** Returns the weight of every index, zeros included, in lowest terms. */
  public List<BigInteger> weights() {
    return weights;
  }

  @Override
  public Categorical<Integer> toCategorical() {
    return Categorical.of(indexes(), weights);
  }

  BigInteger weight(int index) {
    return index >= 0 && index < weights.size() ? weights.get(index) : BigInteger.ZERO;
  }

  BigInteger total() {
    return total;
  }

  private List<Integer> indexes() {
    return IntStream.range(0, weights.size()).boxed().toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Discrete that && weights.equals(that.weights);
  }

  @Override
  public int hashCode() {
    return weights.hashCode();
  }

  @Override
  public String toString() {
    return weights.stream().map(BigInteger::toString).collect(Collectors.joining(":"));
  }
}
