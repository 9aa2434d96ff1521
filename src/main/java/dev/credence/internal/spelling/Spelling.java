package dev.credence.internal.spelling;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Compares names as people mistype them. */
public final class Spelling {
  private static final Pattern IGNORED = Pattern.compile("[\\s\\h_-]");

  private Spelling() {}

  /** Returns a name with no letter case, spaces, "_" or "-". */
  public static String simplify(String name) {
    return IGNORED.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /**
   * Counts the letters that only one name has. Order and case, which most slips get wrong, are
   * ignored.
   */
  public static int differingLetters(String one, String other) {
    Map<Integer, Integer> surplus = new HashMap<>();
    one.toLowerCase(Locale.ROOT).chars().forEach(letter -> surplus.merge(letter, 1, Integer::sum));
    other
        .toLowerCase(Locale.ROOT)
        .chars()
        .forEach(letter -> surplus.merge(letter, -1, Integer::sum));
    return surplus.values().stream().mapToInt(Math::abs).sum();
  }
}
