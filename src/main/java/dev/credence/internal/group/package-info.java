/**
 * The service in its consumer group: what it is assigned, where it resumes, and whether it moves.
 * Start at {@link dev.credence.internal.group.GroupClients}.
 */
package dev.credence.internal.group;
