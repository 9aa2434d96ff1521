/** The first stage: it sums a batch of events, and packs it for the shuffles. */
package dev.credence.internal.ingest;
