/** Kafka as any client sees it: connecting, sending, tailing and looking up offsets. */
package dev.credence.internal.client;
