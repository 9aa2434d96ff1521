/** What a model's keys share: the population of their rates, and the delays of their rewards. */
package dev.credence.internal.learning;
