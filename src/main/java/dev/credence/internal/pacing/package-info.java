/**
 * Decides when to commit and when to publish. Start at {@link dev.credence.internal.pacing.Pacing}.
 */
package dev.credence.internal.pacing;
