package dev.credence.probability;

import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A distribution over finitely many values. Implementations are immutable and safe to share between
 * threads; all randomness comes from the generator that is passed in.
 */
public interface Distribution<T> {
  /** Draws one value. */
  T sample(RandomGenerator random);

  /** Returns the natural log of the value's probability: negative infinity outside the support. */
  double score(T value);

  /** Returns the value's probability: zero outside the support. */
  double probability(T value);

  /** Returns the values that can be drawn, always in the same order. */
  List<T> support();

  /** Returns the same distribution as a categorical. */
  Categorical<T> toCategorical();
}
