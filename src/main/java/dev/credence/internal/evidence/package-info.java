/** The counts of keys and arms, how they fade, and the posteriors that follow from them. */
package dev.credence.internal.evidence;
