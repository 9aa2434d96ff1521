package dev.credence.internal.spelling;

import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words that stand for a true and for a false outcome, in any letter case. */
public final class Outcomes {
  private static final Map<String, Boolean> USUAL =
      Map.of("true", true, "false", false, "yes", true, "no", false, "1", true, "0", false);
  private static final Pattern ZERO_DECIMALS = Pattern.compile("(?<=^-?\\d{1,18})[.,]0+$");

  /** Only the usual words: true/false, yes/no and 1/0. */
  public static final Outcomes STANDARD = new Outcomes(List.of(), List.of());

  private final Map<String, Boolean> words = new HashMap<>();

  /** What the commonest word of all means, which spares looking it up. */
  private final @Nullable Boolean ofFalse;

  /** Adds words to the usual ones, or replaces those if a word reverses one of them. */
  public Outcomes(List<String> trueWhen, List<String> falseWhen) {
    trueWhen.forEach(word -> words.put(normalize(word), true));
    for (String word : falseWhen) {
      if (Boolean.TRUE.equals(words.put(normalize(word), false))) {
        throw new IllegalArgumentException(BadInput.quote(word) + " cannot be both true and false");
      }
    }
    // The usual words are dropped if one is reversed, or "trueWhen: [0]" would leave both 0
    // and 1 true.
    if (USUAL.entrySet().stream()
        .noneMatch(usual -> Objects.equals(words.get(usual.getKey()), !usual.getValue()))) {
      words.putAll(USUAL);
    }
    ofFalse = words.get("false");
  }

  public @Nullable Boolean find(String word) {
    Boolean exact = word.equals("false") ? ofFalse : words.get(word);
    return exact != null ? exact : words.get(normalize(word));
  }

  public boolean read(String word) {
    Boolean outcome = find(word);
    if (outcome == null) {
      throw new BadInput(
          Reason.BAD_OUTCOME,
          "the outcome %s is not %s. An input's trueWhen and falseWhen, or a file's --true-when and --false-when, add other words"
              .formatted(
                  BadInput.quote(word),
                  words.entrySet().containsAll(USUAL.entrySet())
                      ? "true/false, yes/no or 1/0"
                      : "one of the listed words, which replace the usual ones"));
    }
    return outcome;
  }

  private static String normalize(String word) {
    String lower = word.strip().toLowerCase(Locale.ROOT);
    return lower.endsWith("0") ? ZERO_DECIMALS.matcher(lower).replaceFirst("") : lower;
  }
}
