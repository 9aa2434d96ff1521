/** Posts alerts to a webhook. */
package dev.credence.internal.notify;
