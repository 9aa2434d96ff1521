/** From counts of successes and failures to a posterior over the rate, and to P(best). */
package dev.credence.posterior;
