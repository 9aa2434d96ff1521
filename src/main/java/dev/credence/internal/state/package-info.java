/**
 * One partition of the keys, with its journal and its changed keys. Start at {@link
 * dev.credence.internal.state.Shard}.
 */
package dev.credence.internal.state;
