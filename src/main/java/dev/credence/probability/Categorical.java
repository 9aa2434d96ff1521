package dev.credence.probability;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A distribution over values of any type, with exact inference.
 *
 * <pre>{@code
 * Categorical<Double> bias = Categorical.uniform(List.of(0.25, 0.5, 0.75));
 * bias.observe(true, Bernoulli::of).weights(); // [1, 2, 3]
 * }</pre>
 *
 * <p>Weights follow the rules of {@link Discrete}. Equal values merge, and the support keeps the
 * order in which they were first given. Nothing is ever rounded, so weights gain digits with each
 * observation: this suits hundreds of observations, not millions.
 */
public final class Categorical<T> implements Distribution<T> {
  private final List<T> values;
  private final Map<T, Integer> indexOf = new HashMap<>();
  private final Discrete indexes;

  private Categorical(Map<T, BigInteger> weights) {
    values = List.copyOf(weights.keySet());
    values.forEach(value -> indexOf.put(value, indexOf.size()));
    indexes = Discrete.of(List.copyOf(weights.values()));
  }

  /** Gives each entry of {@code values} the same weight. */
  public static <T> Categorical<T> uniform(List<? extends T> values) {
    return of(values, Collections.nCopies(values.size(), 1L));
  }

  /** Whole weights, one for each value. With none given they are equal. */
  public static <T> Categorical<T> of(List<? extends T> values, long... weights) {
    return weights.length == 0
        ? uniform(values)
        : of(values, Arrays.stream(weights).boxed().toList());
  }

  /** Fractional weights, one for each value. */
  public static <T> Categorical<T> of(List<? extends T> values, double... weights) {
    return of(values, Arrays.stream(weights).boxed().toList());
  }

  /** Weights of any kind of number, one for each value. */
  public static <T> Categorical<T> of(List<? extends T> values, List<? extends Number> weights) {
    if (values.isEmpty()) {
      throw new IllegalArgumentException("values must not be empty");
    }
    if (values.size() != weights.size()) {
      throw new IllegalArgumentException(
          "weights must be one for each of the %d values, but there are %d"
              .formatted(values.size(), weights.size()));
    }
    Iterator<BigInteger> whole = Weights.inLowestTerms(weights).iterator();
    Map<T, BigInteger> merged = new LinkedHashMap<>();
    for (T value : values) {
      merged.merge(requireNonNull(value, "values must not be null"), whole.next(), BigInteger::add);
    }
    merged.values().removeIf(weight -> weight.signum() == 0);
    return new Categorical<>(merged);
  }

  /** Draws in O(1). The first draw builds an alias table in O(n). */
  @Override
  public T sample(RandomGenerator random) {
    return values.get(indexes.sampleIndex(random));
  }

  /** Draws in O(log n) with less to build first: for a distribution that is drawn from rarely. */
  public T sampleOnce(RandomGenerator random) {
    return values.get(indexes.sampleOnce(random));
  }

  @Override
  public double score(T value) {
    return indexes.score(indexOf.getOrDefault(value, -1));
  }

  @Override
  public double probability(T value) {
    return indexes.probability(indexOf.getOrDefault(value, -1));
  }

  @Override
  public List<T> support() {
    return values;
  }

  /** Returns the weights of the support, in its order and in lowest terms. */
  public List<BigInteger> weights() {
    return indexes.weights();
  }

  /** Returns the value's entry of {@link #weights}: zero outside the support. */
  public BigInteger weight(T value) {
    return indexes.weight(indexOf.getOrDefault(value, -1));
  }

  @Override
  public Categorical<T> toCategorical() {
    return this;
  }

  /** Projects each value, adding up the weights that land on the same result. */
  public <R> Categorical<R> map(Function<? super T, ? extends R> projection) {
    return of(values.stream().<R>map(projection).toList(), weights());
  }

  /**
   * Conditions on a fact about the value.
   *
   * @throws IllegalArgumentException if no value of the support meets the condition
   */
  public Categorical<T> filter(Predicate<? super T> condition) {
    List<T> kept = values.stream().filter(condition).toList();
    if (kept.isEmpty()) {
      throw new IllegalArgumentException("the evidence is impossible: no value gives rise to it");
    }
    return of(kept, kept.stream().map(this::weight).toList());
  }

  /** Returns the distribution of a value drawn from this, paired with one drawn given that. */
  public <U> Categorical<Pair<T, U>> joint(
      Function<? super T, ? extends Distribution<U>> likelihood) {
    List<Categorical<U>> given =
        values.stream().map(v -> likelihood.apply(v).toCategorical()).toList();
    BigInteger commonTotal =
        given.stream().map(Categorical::total).reduce(BigInteger.ONE, Weights::leastCommonMultiple);
    Map<Pair<T, U>, BigInteger> pairs = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      Categorical<U> outcomes = given.get(i);
      BigInteger scale = indexes.weight(i).multiply(commonTotal.divide(outcomes.total()));
      for (U outcome : outcomes.values) {
        pairs.put(new Pair<>(values.get(i), outcome), scale.multiply(outcomes.weight(outcome)));
      }
    }
    return new Categorical<>(pairs);
  }

  /**
   * Returns the posterior after seeing {@code outcome}, by Bayes' rule.
   *
   * @throws IllegalArgumentException if the outcome is impossible under every value
   */
  public <U> Categorical<T> observe(
      U outcome, Function<? super T, ? extends Distribution<U>> likelihood) {
    return joint(likelihood).filter(pair -> pair.second().equals(outcome)).map(Pair::first);
  }

  /** Returns the mean of a quantity that depends on the value. */
  public double expectation(ToDoubleFunction<? super T> quantity) {
    return values.stream().mapToDouble(v -> probability(v) * quantity.applyAsDouble(v)).sum();
  }

  private BigInteger total() {
    return indexes.total();
  }

  /** Two categoricals are equal if they give every value the same probability, in any order. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Categorical<?> that && asMap().equals(that.asMap());
  }

  @Override
  public int hashCode() {
    return asMap().hashCode();
  }

  @Override
  public String toString() {
    return asMap().toString();
  }

  private Map<T, BigInteger> asMap() {
    Map<T, BigInteger> map = new LinkedHashMap<>();
    values.forEach(value -> map.put(value, weight(value)));
    return map;
  }
}
