package dev.credence.internal.file;

import org.jspecify.annotations.Nullable;

/** A file that cannot be read any further. The message names the line and the cause. */
public final class BadFile extends IllegalArgumentException {
  /** Creates one with a message for the user. */
  public BadFile(long line, @Nullable String problem) {
    super("line " + line + ": " + problem);
  }
}
