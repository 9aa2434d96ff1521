package dev.credence.message;

import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Bounds on input. Together they keep every record that Credence writes under a broker's 1 MB. */
public final class Limits {
  /** The most bytes in a key, as escaped JSON. */
  public static final int KEY_BYTES = 1024;

  /** The most bytes in an arm, an id or any other name, as escaped JSON. */
  public static final int NAME_BYTES = 256;

  /** The most arms, or actions, of one key. */
  public static final int ARMS = 1000;

  /** The most choices in one decision. */
  public static final int SLOTS = 20;

  /** The most trials of one arm: beyond it, readers of JSON lose count. */
  public static final long TRIALS = 1L << 53;

  /** The most bytes in an input value. */
  public static final int VALUE_BYTES = 1_000_000;

  /** The deepest nesting in an input value. */
  public static final int NESTING = 64;

  /** The most bytes in a request's headers, and in the values of one model's actions. */
  public static final int ATTACHED_BYTES = 65_536;

  private static final int LONGEST_ESCAPE = 6;

  private Limits() {}

  /** Returns the key, or throws {@link BadInput} if it is empty, too long or not Unicode text. */
  public static String checkKey(String key) {
    check("key", key, KEY_BYTES);
    return key;
  }

  /** Throws {@link BadInput} for a name that is empty, too long or not Unicode text. */
  public static void checkName(String field, @Nullable String name) {
    check(field, name, NAME_BYTES);
  }

  /**
   * Returns a payoff, or throws {@link BadInput} if it is not positive, or so large or small that
   * values would lose their digits.
   */
  public static double checkPayoff(double payoff) {
    if (!(payoff >= 1e-12 && payoff <= 1e12)) {
      throw new BadInput(
          Reason.BAD_FIELD,
          "payoff must be a positive number, from 1e-12 to 1e12, but is " + payoff);
    }
    return payoff;
  }

  /** Checks a list of arms, and returns it in name order with each once. */
  public static List<String> checkArms(List<String> arms) {
    List<String> distinct = List.copyOf(new TreeSet<>(arms));
    if (distinct.isEmpty()) {
      throw new BadInput(Reason.NO_CHOICES, "arms is an empty list");
    }
    if (distinct.size() > ARMS) {
      throw new BadInput(
          Reason.TOO_MANY_ARMS,
          "there are %d arms; the limit is %d".formatted(distinct.size(), ARMS));
    }
    distinct.forEach(arm -> checkName("arm", arm));
    return distinct;
  }

  private static void check(String field, @Nullable String text, int limit) {
    if (text == null) {
      return;
    }
    if (text.isEmpty()) {
      throw new BadInput(Reason.BAD_FIELD, field + " is empty");
    }
    boolean surelyFine = text.length() <= limit / LONGEST_ESCAPE && !hasSurrogate(text);
    if (!surelyFine && (text.length() > limit || escapedBytes(field, text) > limit)) {
      throw new BadInput(
          Reason.TOO_LARGE, field + " is longer than the limit of " + limit + " bytes");
    }
  }

  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  private static int escapedBytes(String field, String text) {
    int bytes = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      bytes += c >= ' ' && c < 0x80 && c != '"' && c != '\\' ? 1 : escapedBytes(field, c);
    }
    return bytes;
  }

  private static int escapedBytes(String field, int codePoint) {
    if (Character.getType(codePoint) == Character.SURROGATE) {
      throw new BadInput(Reason.BAD_ENCODING, field + " holds half of a surrogate pair");
    }
    if (codePoint < 0x80) {
      return "\"\\\b\f\n\r\t".indexOf(codePoint) >= 0 ? 2 : LONGEST_ESCAPE;
    }
    return codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
  }
}
