/** Reads events from CSV and JSON Lines files, as people save them. */
package dev.credence.internal.file;
