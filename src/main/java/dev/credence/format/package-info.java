/** From fields to events, and from outputs to JSON: the same for topics, files and HTTP. */
package dev.credence.format;
