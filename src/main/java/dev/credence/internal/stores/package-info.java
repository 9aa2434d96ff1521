/** Kafka Streams' stores as the tables that the stages use, and the queries on them. */
package dev.credence.internal.stores;
