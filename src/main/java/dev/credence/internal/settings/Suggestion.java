package dev.credence.internal.settings;

import dev.credence.internal.spelling.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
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
        .filter(name -> Spelling.differingLetters(name, given) <= Math.min(2, name.length() / 3))
        .min(Comparator.comparingInt(name -> Spelling.differingLetters(name, given)));
  }
}
