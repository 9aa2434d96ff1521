/** The groups of options that several commands share. */
package dev.credence.internal.options;
