/** The settings file. Start at {@link dev.credence.config.Settings}. */
package dev.credence.config;
