package dev.credence.message;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a posterior says of the rate. In JSON these fields stand directly in the snapshot.
 *
 * @param predictive the probability that the next outcome is true
 * @param levels the probability of each of the model's levels, in order
 * @param expectedRank the mean level, where the first is 1
 * @param poorFit true if no rate that the model allows comes near the data
 * @param mostlyPrior true if there are so few trials that this says more of the prior than of them
 * @param support the grid's points, unless the settings leave them out
 * @param probs the probability of each point
 */
public record Estimate(
    double mean,
    double sd,
    double median,
    Interval credibleInterval,
    double predictive,
    @Nullable Map<String, Double> levels,
    @Nullable Double expectedRank,
    boolean poorFit,
    boolean mostlyPrior,
    @Nullable List<Double> support,
    @Nullable List<Double> probs) {

  /** The central range that holds the rate with probability {@code mass}. */
  public record Interval(double mass, double low, double high) {}
}
