/** Turns a changed key into snapshots, weights and alerts. */
package dev.credence.internal.publish;
