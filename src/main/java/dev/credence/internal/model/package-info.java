/** What the settings say about each key: its grid, memory, levels, alerts and way of choosing. */
package dev.credence.internal.model;
