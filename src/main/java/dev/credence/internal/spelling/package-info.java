/** How people and programs spell times, counts, outcomes and names. */
package dev.credence.internal.spelling;
