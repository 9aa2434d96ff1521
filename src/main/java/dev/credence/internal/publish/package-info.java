/** Turns a changed key into snapshots, weights and alerts, and gives its history and rank. */
package dev.credence.internal.publish;
