package dev.credence.internal.spelling;

import dev.credence.internal.fields.FieldValues;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads counts, as programs and spreadsheets write them.
 *
 * @param blankIsZero whether a count that a file leaves blank is zero
 * @param thousands the mark between a file's groups of digits, if it has been named
 */
public record WholeNumbers(boolean blankIsZero, @Nullable Character thousands) {
  public static final WholeNumbers STANDARD = new WholeNumbers(false, null);

  private static final int LONGEST = 40;

  /**
   * Groups of three digits, or in India of two before the last, and then perhaps decimals that are
   * all zero.
   */
  private static final Pattern GROUPED =
      Pattern.compile(
          "([1-9]\\d{0,2}(?<mark>[,.' \\u00a0\\u202f\\u2019])(\\d{3}\\k<mark>|\\d{2}\\k<mark>)*\\d{3})((?!\\k<mark>)[.,]0+)?");

  /** Returns true if a cell says that it has no count, as reports do with dashes. */
  public static boolean isBlank(@Nullable String cell) {
    return cell == null || cell.equals("--") || cell.equals("-");
  }

  public long read(String field, String text, FieldValues.Dialect dialect) {
    long count =
        text.length() > LONGEST
            ? -1
            : isDigits(text) && text.length() < 19
                ? Long.parseLong(text)
                : dialect == FieldValues.Dialect.JSON
                    ? decimal(text)
                    : inFile(field, text, dialect);
    if (count < 0 || count > Limits.TRIALS) {
      throw new BadInput(
          Reason.BAD_COUNT,
          field + " must be a whole number from 0 to 2^53, but is " + BadInput.quote(text));
    }
    return count;
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  /**
   * A mark is taken as the one that makes a whole number. Only a count such as 9,000 has two
   * readings.
   */
  private long inFile(String field, String text, FieldValues.Dialect dialect) {
    Matcher grouped = GROUPED.matcher(text);
    long asGroups =
        grouped.matches() && (thousands == null || grouped.group("mark").charAt(0) == thousands)
            ? decimal(grouped.group(1).replace(grouped.group("mark"), ""))
            : -1;
    long asDecimal =
        thousands != null && text.indexOf(thousands) >= 0 ? -1 : decimal(text.replace(',', '.'));
    // A program that puts commas between the cells does not put them before decimals.
    boolean betweenCommas = dialect == FieldValues.Dialect.COMMA_DELIMITER;
    // There, 2.125 is as likely to be a count of conversions that a report has shared out.
    boolean mayBeFraction = betweenCommas && thousands == null && text.matches("\\d+\\.\\d+");
    if (asGroups < 0
        || (asDecimal < 0 && !mayBeFraction)
        || (betweenCommas && text.contains(","))) {
      return Math.max(asGroups, asDecimal);
    }
    throw new Ambiguous(
        "in %s, %s could have a decimal or a thousands separator; name the latter with --thousands , or --thousands ."
            .formatted(field, BadInput.quote(text)));
  }

  /** Returns -1 for a text that is no whole number. */
  private static long decimal(String text) {
    try {
      return new BigDecimal(text).longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      return -1;
    }
  }

  /**
   * A count that a flag would settle. Skipping only such rows would bend the rates, so they stop
   * the whole file.
   */
  public static final class Ambiguous extends IllegalArgumentException {
    public Ambiguous(String message) {
      super(message);
    }
  }
}
