/** The Kafka Streams topology: a thin processor around each stage. */
package dev.credence.internal.topology;
