package dev.credence.internal.learning;

import dev.credence.message.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.apache.commons.numbers.gamma.LogBeta;

/**
 * What the arms of one key say of each other.
 *
 * <p>The key has a rate of its own, and its arms' rates lie around that with some spread. Each pair
 * of a population and a spread is a hypothesis, under which an arm's counts tell of the key's rate
 * as fewer counts would directly. An arm's prior averages the hypotheses by how well they explain
 * the other arms, so its own counts are used once.
 */
public final class Siblings {
  /** The spreads that are considered, as sds in log-odds. */
  static final List<Double> SPREADS =
      DoubleStream.iterate(0.03, spread -> 1.75 * spread).limit(9).boxed().toList();

  /**
   * The wide and the uniform part of the prior stand in for a population that is less likely than
   * this.
   */
  private static final double LEAST_POPULATION = 0.02;

  /**
   * One Beta distribution has lighter tails than the spreads that it averages. This factor on its
   * variance makes up for that.
   */
  private static final double WIDENING = 1.15;

  private static final class Hypothesis {
    /** How many trials an arm's prior would be worth, if the key's rate were known. */
    final double likeness;

    // These are the parameters of the Beta distribution of the key's rate, after all the arms.
    double a;
    double b;

    final double logRate;
    final double logNotRate;
    final ToDoubleFunction<Counts> atKeysRate;
    double logWeight;

    Hypothesis(
        Population population,
        double spread,
        double spreadWeight,
        List<Counts> arms,
        Counts total) {
      // The population is that of all arms, so the more of its variance lies within keys, the less
      // lies between them.
      double within = Math.max(1.02 * population.strength(), likeness(spread, population.mean()));
      double keysStrength = population.strength() * (within + 1) / (within - population.strength());
      likeness =
          likeness(
              spread,
              (population.mean() * keysStrength + total.successes())
                  / (keysStrength + total.trials()));
      a = population.mean() * keysStrength;
      b = (1 - population.mean()) * keysStrength;
      logWeight = Math.log(population.weight() * spreadWeight) - LogBeta.value(a, b);
      for (Counts arm : arms) {
        a += discount(arm, likeness) * arm.successes();
        b += discount(arm, likeness) * arm.failures();
      }
      logRate = Math.log(a / (a + b));
      logNotRate = Math.log(b / (a + b));
      atKeysRate = new Population(1, a / (a + b), likeness(spread, a / (a + b))).logEvidence();
      for (Counts arm : arms) {
        logWeight += logCorrection(arm);
      }
    }

    private static double likeness(double spread, double rate) {
      return Math.min(1e11, 1 / (spread * spread * rate * (1 - rate)));
    }

    /**
     * Makes the likelihood of an arm's discounted counts equal to its true one, at the key's
     * likeliest rate.
     */
    double logCorrection(Counts arm) {
      return atKeysRate.applyAsDouble(arm)
          - discount(arm, likeness) * (arm.successes() * logRate + arm.failures() * logNotRate);
    }

    double aWithout(Counts arm) {
      return Math.max(1e-9, a - discount(arm, likeness) * arm.successes());
    }

    double bWithout(Counts arm) {
      return Math.max(1e-9, b - discount(arm, likeness) * arm.failures());
    }

    double logProbabilityWithout(Counts arm) {
      return logWeight - logCorrection(arm) + LogBeta.value(aWithout(arm), bWithout(arm));
    }

    Population predictionWithout(Counts arm) {
      double known = aWithout(arm) + bWithout(arm);
      return new Population(1, aWithout(arm) / known, known * likeness / (known + likeness + 1));
    }
  }

  private final LearnedPrior model;
  private final int tried;

  /** For each part of the model's prior, one hypothesis for each spread. */
  private final List<Hypothesis> hypotheses = new ArrayList<>();

  /**
   * Takes the model's prior, how common each spread is, and the counts of the arms that have
   * trials.
   */
  Siblings(LearnedPrior model, List<Double> spreadWeights, List<Counts> arms) {
    this.model = model;
    tried = arms.size();
    Counts total = arms.stream().reduce(Counts.NONE, Counts::plus);
    for (Population population : model.parts()) {
      for (int i = 0; i < SPREADS.size(); i++) {
        hypotheses.add(
            new Hypothesis(population, SPREADS.get(i), spreadWeights.get(i), arms, total));
      }
    }
  }

  /**
   * Returns what each of an arm's trials is worth as evidence of the mean of a Beta distribution of
   * this strength.
   */
  static double discount(Counts arm, double strength) {
    return (strength + 1) / (strength + Math.max(1, arm.trials()));
  }

  /** Returns the prior of the arm that has these counts. A new arm has none. */
  public LearnedPrior priorOf(Counts given) {
    Counts arm = KeySample.bounded(given);
    if (tried == (arm.trials() > 0 ? 1 : 0)) {
      return model;
    }
    List<Population> predictions =
        Population.weighed(
            hypotheses.stream().map(each -> each.predictionWithout(arm)).toList(),
            logProbabilities(arm));
    List<Population> likely = new ArrayList<>();
    double total = 0;
    for (int from = 0; from < predictions.size(); from += SPREADS.size()) {
      List<Population> ofOnePart = predictions.subList(from, from + SPREADS.size());
      double weight = ofOnePart.stream().mapToDouble(Population::weight).sum();
      if (weight > LEAST_POPULATION) {
        Population merged = Population.merged(ofOnePart);
        likely.add(Population.withVariance(weight, merged.mean(), WIDENING * merged.variance()));
        total += weight;
      }
    }
    double kept = total;
    return new LearnedPrior(
        likely.stream().map(part -> part.withWeight(part.weight() / kept)).toList(), 0);
  }

  private double[] logProbabilities(Counts without) {
    return hypotheses.stream().mapToDouble(each -> each.logProbabilityWithout(without)).toArray();
  }

  /** Returns the probability of each spread, after all the arms. */
  double[] spreadProbabilities() {
    double[] probabilities = logProbabilities(Counts.NONE);
    Population.toShares(probabilities);
    double[] bySpread = new double[SPREADS.size()];
    for (int i = 0; i < probabilities.length; i++) {
      bySpread[i % bySpread.length] += probabilities[i];
    }
    return bySpread;
  }
}
