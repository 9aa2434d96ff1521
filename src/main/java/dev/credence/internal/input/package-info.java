/** The one mapping from the fields of a record to an event, for topics, files and HTTP alike. */
package dev.credence.internal.input;
