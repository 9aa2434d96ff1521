package dev.credence.internal.learning;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Snapshot;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Prior;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What the others say of an arm's rate, or under inspection of its chance of a true outcome. So
 * that an arm which is unlike them can keep its own rate, two light parts are mixed in: a wide one
 * with the same mean, and a uniform one.
 */
public final class LearnedPrior {
  /** With nothing to learn from, the model's own uniform prior applies. */
  public static final LearnedPrior NONE = new LearnedPrior(List.of(), 0);

  private static final double WIDE_WEIGHT = 0.02;

  /** A rate that has just jumped is far likelier to be unlike the rest. */
  private static final double WIDE_WEIGHT_AFTER_JUMP = 0.4;

  /**
   * The uniform part has at least this weight for each unit of the mean, which raises the mean by
   * half as much.
   */
  private static final double UNIFORM_WEIGHT_BY_MEAN = 0.04;

  private final List<Population> populations;

  /** The share of keys that only the uniform part explains. */
  private final double outliers;

  // Every snapshot needs these, and many share one prior.
  private final Population whole;
  private final int hash;

  /** The populations' weights sum to 1. */
  LearnedPrior(List<Population> populations, double outliers) {
    this.populations = populations;
    this.outliers = outliers;
    whole = populations.isEmpty() ? Population.UNIFORM : Population.merged(populations);
    hash = populations.hashCode();
  }

  List<Population> populations() {
    return populations;
  }

  double outliers() {
    return outliers;
  }

  public boolean isEmpty() {
    return populations.isEmpty();
  }

  /** Returns the populations, then the wide part, then the uniform one. */
  List<Population> parts() {
    return isEmpty() ? List.of(Population.UNIFORM) : hedged(populations, WIDE_WEIGHT);
  }

  /**
   * Returns the same with next to no weight on the wide part, which in a fit would take variance
   * from the populations.
   */
  List<Population> partsToFit() {
    return hedged(populations, WIDE_WEIGHT / 20);
  }

  private List<Population> hedged(List<Population> main, double wide) {
    Population all = Population.merged(main);
    double uniform = Math.max(outliers, UNIFORM_WEIGHT_BY_MEAN * all.rarer());
    List<Population> parts = new ArrayList<>(main.size() + 2);
    main.forEach(part -> parts.add(part.withWeight(part.weight() * (1 - wide) * (1 - uniform))));
    parts.add(
        new Population(
            wide * (1 - uniform), all.mean(), Math.min(all.strength() / 2, 0.5 / all.rarer())));
    parts.add(Population.UNIFORM.withWeight(uniform));
    return parts;
  }

  /** Returns a model's grid with this prior, which must not be empty. */
  public Grid on(Grid grid, boolean afterJump) {
    List<Population> parts =
        hedged(ofRates(grid), afterJump ? WIDE_WEIGHT_AFTER_JUMP : WIDE_WEIGHT);
    parts.removeIf(part -> part.weight() <= 0);
    return grid.withPrior(
        new Prior.Mixed(
            parts.stream()
                .map(part -> new Prior.Beta(Math.max(1e-6, part.a()), Math.max(1e-6, part.b())))
                .toList(),
            parts.stream().map(Population::weight).toList()));
  }

  /**
   * Takes the inspection's errors out. Outcomes can lie beyond what it allows, so a mean stays a
   * little inside.
   */
  private List<Population> ofRates(Grid grid) {
    double lowest = grid.chanceOfTrue(0);
    double gain = grid.chanceOfTrue(1) - lowest;
    if (isPerfect(grid)) {
      return populations;
    }
    List<Population> rates = new ArrayList<>();
    for (Population part : populations) {
      double sd = Math.sqrt(part.variance()) / gain;
      double margin = Math.min(0.5, sd / 2);
      rates.add(
          Population.withVariance(
              part.weight(),
              Math.max(margin, Math.min(1 - margin, (part.mean() - lowest) / gain)),
              sd * sd));
    }
    return rates;
  }

  /** Returns the mean and the strength of the populations together. */
  public Snapshot.Prior summary(Grid grid) {
    return summaryOf(isEmpty() || isPerfect(grid) ? whole : Population.merged(ofRates(grid)));
  }

  private static boolean isPerfect(Grid grid) {
    return grid.chanceOfTrue(1) - grid.chanceOfTrue(0) == 1;
  }

  /** Returns how many trials this is worth. */
  public double strength() {
    return whole.strength();
  }

  /** Returns each population's summary, with its share of the keys. */
  public List<Map.Entry<Snapshot.Prior, Double>> describe(Grid grid) {
    return ofRates(grid).stream().map(part -> Map.entry(summaryOf(part), part.weight())).toList();
  }

  private static Snapshot.Prior summaryOf(Population population) {
    return new Snapshot.Prior(population.mean(), population.strength());
  }

  /**
   * Returns true unless the two are so alike that no posterior's mean differs by much of its sd.
   */
  boolean isFarFrom(LearnedPrior other) {
    return populations.size() != other.populations.size()
        || IntStream.range(0, populations.size())
            .anyMatch(i -> isFar(populations.get(i), other.populations.get(i)));
  }

  private static boolean isFar(Population one, Population other) {
    return Math.abs(one.mean() - other.mean()) > 0.1 * Math.sqrt(one.variance())
        || Math.abs(Math.log(one.strength() / other.strength())) > 0.15
        || Math.abs(one.weight() - other.weight()) > 0.05;
  }

  void write(Packer out) {
    out.list(populations, Population::write).real(outliers);
  }

  static LearnedPrior read(Unpacker in) {
    LearnedPrior prior = new LearnedPrior(in.list(Population::read), in.real());
    return prior.isEmpty() ? NONE : prior;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof LearnedPrior that
        && hash == that.hash
        && outliers == that.outliers
        && populations.equals(that.populations);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
