package dev.credence.probability;

import java.math.BigDecimal;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A yes/no outcome.
 *
 * @param p the probability of {@code true}, from 0 to 1
 */
public record Bernoulli(double p) implements Distribution<Boolean> {
  /** Refuses a {@code p} that is not a probability. */
  public Bernoulli {
    if (!(p >= 0 && p <= 1)) {
      throw new IllegalArgumentException("p must be from 0 to 1, but is " + p);
    }
  }

  /** Returns the distribution that is true with probability {@code p}. */
  public static Bernoulli of(double p) {
    return new Bernoulli(p);
  }

  /** Flips a fair coin. */
  public static boolean flip(RandomGenerator random) {
    return flip(0.5, random);
  }

  /** Flips a coin that comes up true with probability {@code p}. */
  public static boolean flip(double p, RandomGenerator random) {
    return of(p).sample(random);
  }

  @Override
  public Boolean sample(RandomGenerator random) {
    return random.nextDouble() < p;
  }

  @Override
  public double score(Boolean value) {
    return value ? Math.log(p) : Math.log1p(0 - p);
  }

  @Override
  public double probability(Boolean value) {
    return value ? p : 1 - p;
  }

  @Override
  public List<Boolean> support() {
    return Stream.of(true, false).filter(value -> probability(value) > 0).toList();
  }

  /** Reads {@code p} as the decimal that it prints as, so 0.7 gives exactly 7:3. */
  @Override
  public Categorical<Boolean> toCategorical() {
    BigDecimal yes = BigDecimal.valueOf(p);
    return Categorical.of(List.of(true, false), List.of(yes, BigDecimal.ONE.subtract(yes)));
  }
}
