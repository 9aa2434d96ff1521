/** The service's input records, from the consumer's polls to the sums that Streams gets. */
package dev.credence.internal.reading;
