/** Gathers each shard's lessons, fits the pools, and brings them to every shard. */
package dev.credence.internal.pooling;
