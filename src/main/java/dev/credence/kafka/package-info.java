/** Credence's topics as any Kafka client sees them: Serdes, creation, sending and tailing. */
package dev.credence.kafka;
