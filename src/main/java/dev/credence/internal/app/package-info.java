/** The running service: its parts, their settings, and the order in which they start and stop. */
package dev.credence.internal.app;
