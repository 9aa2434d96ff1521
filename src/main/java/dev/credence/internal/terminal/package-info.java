/** What the commands show to people: messages, progress and tables. */
package dev.credence.internal.terminal;
