/**
 * Credence's topics as any Kafka client sees them: creating, checking, sending, tailing and
 * resetting.
 */
package dev.credence.internal.cluster;
