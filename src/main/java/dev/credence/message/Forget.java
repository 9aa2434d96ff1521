package dev.credence.message;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Deletes a key's counts or, with an arm, that arm's. */
public record Forget(String key, @Nullable String arm) implements Event {
  /** Checks the names. */
  public Forget {
    Limits.checkKey(requireNonNull(key));
    Limits.checkName("arm", arm);
  }

  /** Returns what a tombstone with this {@linkplain Snapshot#recordKey record key} says is gone. */
  public static Forget ofRecordKey(String recordKey) {
    int bar = 0;
    while (bar < recordKey.length() && recordKey.charAt(bar) != '|') {
      bar += recordKey.charAt(bar) == '\\' ? 2 : 1;
    }
    return bar >= recordKey.length()
        ? new Forget(unescape(recordKey), null)
        : new Forget(unescape(recordKey.substring(0, bar)), unescape(recordKey.substring(bar + 1)));
  }

  private static String unescape(String name) {
    return name.replaceAll("\\\\(.)", "$1");
  }
}
