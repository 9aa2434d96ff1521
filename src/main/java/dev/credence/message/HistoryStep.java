package dev.credence.message;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of an arm's past, with the posterior of its own counts alone.
 *
 * @param start absent for the oldest step, which holds all that came before its end
 * @param end the first moment after the step
 * @param low the lower end of the model's credible interval
 * @param high its upper end
 */
public record HistoryStep(
    String key,
    @Nullable String arm,
    @Nullable Instant start,
    Instant end,
    long successes,
    long trials,
    double mean,
    double low,
    double high) {}
