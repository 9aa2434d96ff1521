/** Credence's topics and the positions in them: planning, creating, checking and resetting. */
package dev.credence.internal.cluster;
