/** Ordered tables of bytes, and the versioned binary form of rows and shuffle records. */
package dev.credence.internal.storage;
