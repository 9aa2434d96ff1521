/** The {@code credence} command, with a class for each subcommand. */
package dev.credence.internal.cli;
