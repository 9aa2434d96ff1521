package dev.credence.internal.decision;

import static java.util.Objects.requireNonNull;

import dev.credence.message.Counts;
import dev.credence.message.Observation;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Inspection;
import dev.credence.posterior.Posterior;
import dev.credence.posterior.Prior;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What other policies would have earned on a log of decisions, by self-normalized inverse
 * probability weighting: each outcome counts as often as the other policy would have chosen its
 * arm, for each time that the log did.
 */
public final class Evaluation {
  private static final Grid JEFFREYS = Grid.auto(new Prior.Beta(0.5, 0.5), Inspection.PERFECT);
  private static final int FEWEST_EFFECTIVE_TRIALS = 30;

  /**
   * An arm's weights add up to about the number of trials, if it could be chosen in all of them.
   */
  private static final double LEAST_SHARE_COVERED = 0.5;

  /**
   * One policy's rate, with a 95% interval. The three are absent where the log can say nothing.
   *
   * @param policy {@code logged}, {@code even} or {@code arm}
   * @param effectiveTrials how many trials of equal weight would say as much
   * @param warning why the log cannot support this answer, if it cannot
   */
  public record Result(
      String key,
      String policy,
      @Nullable String arm,
      @Nullable Double rate,
      @Nullable Double low,
      @Nullable Double high,
      double effectiveTrials,
      @Nullable String warning) {}

  /** Some counts as they are, times their weights, and times the squares of those. */
  private record Sums(Counts plain, Counts weighted, Counts squared) {
    Sums plus(Sums other) {
      return new Sums(
          plain.plus(other.plain), weighted.plus(other.weighted), squared.plus(other.squared));
    }
  }

  private final Map<String, Map<String, Sums>> byKey = new TreeMap<>();

  /**
   * Takes an observation, which must have an arm, and the probability with which that was chosen.
   */
  public void add(Observation seen, double probability) {
    Counts counts = new Counts((double) seen.successes(), (double) seen.trials());
    if (seen.trials() > 0) {
      byKey
          .computeIfAbsent(seen.key(), _ -> new TreeMap<>())
          .merge(
              requireNonNull(seen.arm()),
              new Sums(
                  counts,
                  counts.times(1 / probability),
                  counts.times(1 / (probability * probability))),
              Sums::plus);
    }
  }

  /** Returns, for each key, the log's own result, then that of an even split, then each arm's. */
  public List<Result> results() {
    List<Result> results = new ArrayList<>();
    byKey.forEach((key, arms) -> {
      Sums all = arms.values().stream().reduce(Sums::plus).orElseThrow();
      results.add(estimate(key, "logged", null, new Sums(all.plain, all.plain, all.plain), 1));
      boolean neverRandom = arms.size() > 1 && all.weighted.trials() == all.plain.trials();
      results.add(
          neverRandom
              ? unknown(key, "even", null)
              : estimate(
                  key,
                  "even",
                  null,
                  all,
                  all.weighted.trials() / arms.size() / all.plain.trials()));
      arms.forEach((arm, own) ->
          results.add(
              neverRandom
                  ? unknown(key, "arm", arm)
                  : estimate(key, "arm", arm, own, own.weighted.trials() / all.plain.trials())));
    });
    return results;
  }

  private static Result unknown(String key, String policy, @Nullable String arm) {
    return new Result(
        key,
        policy,
        arm,
        null,
        null,
        null,
        0,
        "every probability is 1, so the log never tried anything else");
  }

  private static Result estimate(
      String key, String policy, @Nullable String arm, Sums sums, double shareCovered) {
    double weight = sums.weighted.trials();
    double rate = sums.weighted.successes() / weight;
    double effective = weight / sums.squared.trials() * weight;
    double variance =
        (sums.squared.successes() * (1 - rate) * (1 - rate) + sums.squared.failures() * rate * rate)
            / weight
            / weight;
    // The variance seen is too low until a success has had a large weight, so the smaller of two
    // sizes is taken.
    double size = variance > 0 ? Math.min(effective, rate * (1 - rate) / variance) : effective;
    Posterior posterior = JEFFREYS.posterior(rate * size, Math.max(0, 1 - rate) * size);
    String warning =
        effective < FEWEST_EFFECTIVE_TRIALS
            ? "too few effective trials"
            : shareCovered < LEAST_SHARE_COVERED
                ? "an arm had next to no chance in much of the log"
                : null;
    return new Result(
        key,
        policy,
        arm,
        rate,
        Math.min(rate, posterior.quantile(0.025)),
        Math.max(rate, posterior.quantile(0.975)),
        effective,
        warning);
  }
}
