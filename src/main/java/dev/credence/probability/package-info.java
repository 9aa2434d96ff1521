/**
 * Finite probability distributions with exact weights: draw from them, score them, and do inference
 * by enumeration. Start at {@link dev.credence.probability.Categorical}.
 */
package dev.credence.probability;
