package dev.credence.internal.model;

/** A pattern in which {@code *} matches any text. It never backtracks, whatever the key. */
public final class KeyPattern {
  private final String pattern;
  private final String[] parts;

  /** Parses a pattern. Every character but {@code *} stands for itself. */
  public KeyPattern(String pattern) {
    this.pattern = pattern;
    parts = pattern.split("\\*", -1);
  }

  /** Returns true if the whole key matches. */
  public boolean matches(String key) {
    if (parts.length == 1) {
      return key.equals(parts[0]);
    }
    int matched = key.startsWith(parts[0]) ? parts[0].length() : -1;
    for (int i = 1; i < parts.length - 1 && matched >= 0; i++) {
      int found = key.indexOf(parts[i], matched);
      matched = found < 0 ? -1 : found + parts[i].length();
    }
    String last = parts[parts.length - 1];
    return matched >= 0 && matched <= key.length() - last.length() && key.endsWith(last);
  }

  @Override
  public String toString() {
    return pattern;
  }
}
