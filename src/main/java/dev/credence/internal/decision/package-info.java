/** The weights of arms and actions, the draws, and the requests that wait for them. */
package dev.credence.internal.decision;
