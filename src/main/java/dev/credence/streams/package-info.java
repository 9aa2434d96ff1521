/**
 * The Kafka Streams topology: thin processors around the engine. Start at {@link
 * dev.credence.streams.Credence}.
 */
package dev.credence.streams;
