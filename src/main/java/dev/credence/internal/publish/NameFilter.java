package dev.credence.internal.publish;

import java.util.Locale;

/**
 * Selects arms by their names.
 *
 * @param prefix what the key must start with
 * @param search what the key or the arm must contain, in any letter case
 */
public record NameFilter(String prefix, String search) {
  public NameFilter {
    search = fold(search);
  }

  public static NameFilter startingWith(String prefix) {
    return new NameFilter(prefix, "");
  }

  /** Returns true if a name has what is searched for. */
  public boolean finds(String name) {
    return search.isEmpty() || fold(name).contains(search);
  }

  /** Upper case is used because it joins more letters than lower case does, such as σ and ς. */
  private static String fold(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
