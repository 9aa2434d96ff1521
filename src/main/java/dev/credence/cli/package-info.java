/** The {@code credence} command. */
package dev.credence.cli;
