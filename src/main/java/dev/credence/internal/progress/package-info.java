/**
 * How far the input has been read. Start at {@link dev.credence.internal.progress.InputProgress}.
 */
package dev.credence.internal.progress;
