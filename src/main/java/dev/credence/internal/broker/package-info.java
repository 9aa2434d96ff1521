/** The embedded broker. */
package dev.credence.internal.broker;
