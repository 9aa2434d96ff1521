/** The settings, from YAML or from Java. Start at {@link dev.credence.config.Settings}. */
package dev.credence.config;
