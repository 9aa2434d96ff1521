/**
 * Reads and checks the YAML settings. Start at {@link
 * dev.credence.internal.settings.Configuration}.
 */
package dev.credence.internal.settings;
