/** The JSON of what Credence writes, and the rejects. */
package dev.credence.internal.output;
