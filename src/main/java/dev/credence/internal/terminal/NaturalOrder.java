package dev.credence.internal.terminal;

import java.util.Comparator;

/** Orders names as people do, with 2 before 10. */
final class NaturalOrder {
  static final Comparator<String> OF_NAMES =
      ((Comparator<String>) NaturalOrder::compare).thenComparing(Comparator.naturalOrder());

  private NaturalOrder() {}

  private static int compare(String one, String other) {
    int i = 0;
    int j = 0;
    while (i < one.length() && j < other.length()) {
      int digits = digitsAt(one, i);
      int otherDigits = digitsAt(other, j);
      if (digits > 0 && otherDigits > 0) {
        // The shorter number is read as if it had leading zeros.
        for (int left = Math.max(digits, otherDigits); left > 0; left--) {
          int order =
              Character.compare(
                  left > digits ? '0' : one.charAt(i++),
                  left > otherDigits ? '0' : other.charAt(j++));
          if (order != 0) {
            return order;
          }
        }
      } else {
        int order = Character.compare(one.charAt(i++), other.charAt(j++));
        if (order != 0) {
          return order;
        }
      }
    }
    return Integer.compare(one.length() - i, other.length() - j);
  }

  private static int digitsAt(String text, int from) {
    int to = from;
    while (to < text.length() && text.charAt(to) >= '0' && text.charAt(to) <= '9') {
      to++;
    }
    return to - from;
  }
}
