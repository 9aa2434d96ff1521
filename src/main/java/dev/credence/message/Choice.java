package dev.credence.message;

import org.jspecify.annotations.Nullable;

/**
 * An arm or an action, with the probability that it is drawn.
 *
 * @param pBest for an arm, the probability that its rate is the best
 * @param expectedLoss for an arm, how far from the best rate it is expected to be
 * @param mean for an arm, its expected rate
 * @param value for an action, its configured value as JSON text
 */
public record Choice(
    String choice,
    double probability,
    @Nullable Double pBest,
    @Nullable Double expectedLoss,
    @Nullable Double mean,
    @Nullable String value) {}
