/** Credence inside a Kafka Streams application. Start at {@link dev.credence.streams.Credence}. */
package dev.credence.streams;
