package dev.credence.internal.learning;

import dev.credence.message.Counts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fits the distribution of a model's rates to a sample of its keys. That is one Beta distribution,
 * or up to three where the counts demand them, which expectation maximization finds.
 */
final class PopulationFit {
  private static final int MOST_POPULATIONS = 3;
  private static final int MOST_ROUNDS = 40;

  /**
   * A population's spread is its sd in log-odds. Before any counts it is half-Cauchy, with this
   * median.
   */
  private static final double USUAL_SPREAD = 0.7;

  private static final double LEAST_SPREAD = 0.02;

  /** The strengths that are averaged over lie this factor apart. */
  private static final double STRENGTH_STEP = 1.4;

  /** A strength whose log probability is this far under the best ends the search on its side. */
  private static final double NEGLIGIBLE_DEPTH = 12;

  /** A fit, with each arm's weight divided among its parts. */
  private record Attempt(LearnedPrior prior, List<double[]> members, double logLikelihood) {}

  private final Counts[] arms;

  private final double[] weights;

  private final double keys;

  private PopulationFit(Map<Counts, Double> sample) {
    arms = sample.keySet().toArray(Counts[]::new);
    weights = sample.values().stream().mapToDouble(Double::doubleValue).toArray();
    keys = sum(weights);
  }

  /** Takes distinct counts, each with the number of keys that it stands for. */
  static LearnedPrior of(Map<Counts, Double> sample) {
    return new PopulationFit(sample).fit();
  }

  private LearnedPrior fit() {
    Attempt best = improve(List.of(refit(weights, new Population(1, 0.5, 20))));
    while (best.prior.populations().size() < MOST_POPULATIONS) {
      Attempt split = improve(splitWidest(best));
      // By the Bayesian information criterion, for the three parameters that a population adds.
      if (!(split.logLikelihood > best.logLikelihood + 1.5 * Math.log(keys) + 1)) {
        break;
      }
      best = split;
    }
    List<Population> populations = new ArrayList<>();
    for (int i = 0; i < best.prior.populations().size(); i++) {
      populations.add(predictive(best.members.get(i), best.prior.populations().get(i)));
    }
    populations.sort(Comparator.comparingDouble(Population::mean));
    return new LearnedPrior(normalized(populations), best.prior.outliers());
  }

  private Attempt improve(List<Population> start) {
    Attempt attempt = assign(new LearnedPrior(normalized(start), 0.02));
    for (int round = 0; round < MOST_ROUNDS; round++) {
      List<Population> populations = new ArrayList<>();
      for (Population before : attempt.prior.populations()) {
        populations.add(refit(attempt.members.get(populations.size()), before));
      }
      double outliers = sum(attempt.members.getLast()) / (keys + 1);
      Attempt next = assign(new LearnedPrior(normalized(populations), outliers));
      boolean settled = Math.abs(next.logLikelihood - attempt.logLikelihood) < 0.02;
      attempt = next;
      if (settled) {
        break;
      }
    }
    return attempt;
  }

  /** Divides each arm among the parts of a prior, by how well each explains it. */
  private Attempt assign(LearnedPrior prior) {
    List<Population> parts = prior.partsToFit();
    List<double[]> members = new ArrayList<>();
    for (Population part : parts) {
      ToDoubleFunction<Counts> evidence = part.logEvidence();
      double logWeight = Math.log(part.weight());
      members.add(
          Stream.of(arms).mapToDouble(arm -> logWeight + evidence.applyAsDouble(arm)).toArray());
    }
    double logLikelihood = 0;
    double[] shares = new double[parts.size()];
    for (int arm = 0; arm < arms.length; arm++) {
      for (int part = 0; part < shares.length; part++) {
        shares[part] = members.get(part)[arm];
      }
      logLikelihood += weights[arm] * Population.toShares(shares);
      for (int part = 0; part < shares.length; part++) {
        members.get(part)[arm] = weights[arm] * shares[part];
      }
    }
    return new Attempt(prior, members, logLikelihood);
  }

  /**
   * Parts the arms of the population that spreads the most, into those above its mean and the
   * others.
   */
  private List<Population> splitWidest(Attempt attempt) {
    List<Population> populations = new ArrayList<>(attempt.prior.populations());
    Population widest =
        Collections.max(
            populations, Comparator.comparingDouble(part -> part.weight() * spread(part)));
    double[] members = attempt.members.get(populations.indexOf(widest));
    double[] outliers = attempt.members.getLast();
    List<Population> split = new ArrayList<>();
    for (int i = 0; i < populations.size(); i++) {
      if (i != populations.indexOf(widest)) {
        split.add(populations.get(i).withWeight(populations.get(i).weight() * keys));
      }
    }
    for (boolean above : List.of(false, true)) {
      double[] side = new double[arms.length];
      Arrays.setAll(
          side,
          arm ->
              (arms[arm].successes() > widest.mean() * arms[arm].trials()) == above
                  ? members[arm] + outliers[arm]
                  : 0);
      split.add(refit(side, widest));
    }
    return split;
  }

  /**
   * Takes one step towards the mean and the variance that explain how far these arms scatter beyond
   * chance.
   */
  private Population refit(double[] members, Population before) {
    double mean = meanAt(members, before.strength()).mean();
    double correlation = 1 / (before.strength() + 1);
    double excess = 0;
    double total = 0;
    for (int arm = 0; arm < arms.length; arm++) {
      double chance = 1 / Math.max(1, arms[arm].trials());
      double miss = arms[arm].successes() / arms[arm].trials() - mean;
      double expected = chance + correlation * (1 - chance);
      double weight = members[arm] * (1 - chance) / (expected * expected);
      excess += weight * (miss * miss / (mean * (1 - mean)) - chance);
      total += weight * (1 - chance);
    }
    // Half steps in the log keep the variance positive, and keep one odd arm from throwing it
    // about.
    double found = total > 0 ? Math.max(correlation / 16, excess / total) : correlation;
    double least = LEAST_SPREAD * LEAST_SPREAD * mean * (1 - mean);
    return new Population(
        sum(members) + 1e-9, mean, 1 / Math.max(least, Math.sqrt(correlation * found)) - 1);
  }

  /** Returns what some arms say of their population's mean, if it has this strength. */
  private Population meanAt(double[] members, double strength) {
    double successes = 0.5;
    double trials = 1;
    for (int arm = 0; arm < arms.length; arm++) {
      double weight = members[arm] * Siblings.discount(arms[arm], strength);
      successes += weight * arms[arm].successes();
      trials += weight * arms[arm].trials();
    }
    return new Population(1, successes / trials, trials);
  }

  /**
   * Returns the distribution of one more rate, averaged over the population's mean and strength.
   * The likeliest strength alone would often say that a few keys are all the same.
   */
  private Population predictive(double[] all, Population likeliest) {
    // The prior is used for these same keys, so one key's worth of their evidence is left out.
    double size = sum(all);
    double kept = Math.max(0, 1 - 1 / size);
    double[] members = DoubleStream.of(all).map(weight -> weight * kept).toArray();
    ToDoubleFunction<Population> logEvidence = logEvidenceInPlaceOf(likeliest, all);
    List<Population> candidates = new ArrayList<>();
    DoubleStream.Builder logs = DoubleStream.builder();
    double best = Double.NEGATIVE_INFINITY;
    for (double step : List.of(1 / STRENGTH_STEP, STRENGTH_STEP)) {
      for (double strength = likeliest.strength() * Math.max(1, step); ; strength *= step) {
        Population mean = meanAt(members, strength);
        Population population = new Population(1, mean.mean(), strength);
        double spread = spread(population);
        if (!candidates.isEmpty()
            && (population.strength() != strength || (step > 1 && spread < LEAST_SPREAD))) {
          break;
        }
        double log =
            kept * logEvidence.applyAsDouble(population)
                + 0.5 * Math.log(mean.variance())
                + Math.log(spread / (USUAL_SPREAD * USUAL_SPREAD + spread * spread));
        candidates.add(
            Population.withVariance(
                1,
                mean.mean(),
                mean.variance() + population.variance() * mean.strength() / (mean.strength() + 1)));
        logs.accept(log);
        best = Math.max(best, log);
        if (log < best - NEGLIGIBLE_DEPTH) {
          break;
        }
      }
    }
    return cautious(Population.weighed(candidates, logs.build().toArray()), all)
        .withWeight(size + 1e-9);
  }

  /**
   * Merges the candidates. Where the arms are so sparse that their intervals are nearly the prior's
   * own, a prior that is too narrow misleads for all of them, and a wider one hardly moves a mean.
   * There the variance gains up to its standard error.
   */
  private Population cautious(List<Population> candidates, double[] members) {
    Population merged = Population.merged(candidates);
    double doubt =
        Math.sqrt(
            candidates.stream()
                .mapToDouble(
                    each -> each.weight() * Math.pow(each.variance() - merged.variance(), 2))
                .sum());
    double priorsShare =
        IntStream.range(0, arms.length)
                .mapToDouble(arm -> members[arm] * Siblings.discount(arms[arm], merged.strength()))
                .sum()
            / (sum(members) + 1e-9);
    double variance =
        merged.variance() + Math.min(doubt, merged.variance()) * Math.pow(priorsShare, 8);
    // A prior must not become weaker than none.
    Population wide =
        Population.withVariance(
            1,
            merged.mean(),
            Math.min(
                variance, Math.max(merged.variance(), merged.mean() * (1 - merged.mean()) / 3)));
    // A large variance piles a Beta distribution up at one end. It takes many keys with both
    // outcomes to show that rates really do.
    double mixedKeys =
        IntStream.range(0, arms.length)
            .mapToDouble(
                arm -> Math.min(arms[arm].successes(), arms[arm].failures()) > 0 ? members[arm] : 0)
            .sum();
    return new Population(
        1, wide.mean(), Math.max(wide.strength(), 5 / (10 + mixedKeys) / wide.rarer()));
  }

  /**
   * Returns the log of how much likelier the sample is if another population takes the place of
   * one, with these members.
   */
  private ToDoubleFunction<Population> logEvidenceInPlaceOf(Population fitted, double[] members) {
    double[] before = Stream.of(arms).mapToDouble(fitted.logEvidence()).toArray();
    return other -> {
      ToDoubleFunction<Counts> evidence = other.logEvidence();
      double sum = 0;
      for (int arm = 0; arm < arms.length; arm++) {
        double share = Math.min(1, members[arm] / weights[arm]);
        sum +=
            share < 1e-9
                ? 0
                : weights[arm]
                    * Math.log(
                        1
                            - share
                            + share
                                * Math.exp(
                                    Math.min(50, evidence.applyAsDouble(arms[arm]) - before[arm])));
      }
      return sum;
    };
  }

  private static double spread(Population population) {
    return Math.sqrt(population.variance()) / (population.mean() * (1 - population.mean()));
  }

  private static List<Population> normalized(List<Population> populations) {
    double total = populations.stream().mapToDouble(Population::weight).sum();
    return populations.stream().map(part -> part.withWeight(part.weight() / total)).toList();
  }

  private static double sum(double[] values) {
    return DoubleStream.of(values).sum();
  }
}
