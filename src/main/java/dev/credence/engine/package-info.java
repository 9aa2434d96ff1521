/**
 * The computation, in plain Java with no Kafka, files or clock. Times are epoch milliseconds.
 *
 * <p>An event passes through {@link dev.credence.engine.Intake}, which sums by key; if it has a
 * trial id, through {@link dev.credence.engine.Attributor}; and into a {@link
 * dev.credence.engine.Shard}, which holds the counts, publishes and decides. {@link
 * dev.credence.engine.Analysis} runs the same stages in memory.
 */
package dev.credence.engine;
