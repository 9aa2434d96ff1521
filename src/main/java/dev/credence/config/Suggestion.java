package dev.credence.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Advice for a name that is not among those allowed. */
final class Suggestion {
  private Suggestion() {}

  static String among(List<String> names, String given) {
    return nearest(names, given)
        .map(name -> "did you mean " + name + "?")
        .orElse("the choices are " + String.join(", ", names));
  }

  static Optional<String> nearest(Collection<String> names, String given) {
    return names.stream()
        .filter(name -> differingLetters(name, given) <= Math.min(2, name.length() / 3))
        .min(Comparator.comparingInt(name -> differingLetters(name, given)));
  }

  /** Blind to order and case, which is what most slips get wrong. */
  private static int differingLetters(String one, String other) {
    Map<Integer, Integer> surplus = new HashMap<>();
    one.toLowerCase(Locale.ROOT).chars().forEach(letter -> surplus.merge(letter, 1, Integer::sum));
    other
        .toLowerCase(Locale.ROOT)
        .chars()
        .forEach(letter -> surplus.merge(letter, -1, Integer::sum));
    return surplus.values().stream().mapToInt(Math::abs).sum();
  }
}
