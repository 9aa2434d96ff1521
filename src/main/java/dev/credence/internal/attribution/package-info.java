/** The stage for events with a trial id: it counts each trial once, and joins rewards to it. */
package dev.credence.internal.attribution;
