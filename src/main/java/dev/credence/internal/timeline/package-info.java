/** Counts in steps of event time. */
package dev.credence.internal.timeline;
