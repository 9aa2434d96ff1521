package dev.credence.internal.input;

import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads counts, as programs and spreadsheets write them. */
final class WholeNumbers {
  private static final int LONGEST = 40;
  private static final Pattern GROUPED =
      Pattern.compile("[1-9]\\d{0,2}([,.' \\u00a0\\u202f\\u2019])\\d{3}(\\1\\d{3})*");

  private WholeNumbers() {}

  static long read(Field field, String text, FieldValues.Dialect dialect) {
    long count;
    try {
      count = isDigits(text) ? Long.parseLong(text) : decimal(field, text, dialect);
    } catch (NumberFormatException | ArithmeticException e) {
      count = -1;
    }
    if (count < 0 || count > Limits.TRIALS) {
      throw new BadInput(
          Reason.BAD_COUNT,
          field.label() + " must be a whole number from 0 to 2^53, but is " + BadInput.quote(text));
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

  private static long decimal(Field field, String text, FieldValues.Dialect dialect) {
    if (text.length() > LONGEST) {
      return -1;
    }
    boolean decimalComma = dialect == FieldValues.Dialect.OTHER_DELIMITER;
    Matcher grouped = GROUPED.matcher(text);
    if (dialect != FieldValues.Dialect.JSON && grouped.matches()) {
      String mark = grouped.group(1);
      if (grouped.group(2) == null && (mark.equals(".") || (mark.equals(",") && decimalComma))) {
        throw new BadInput(
            Reason.BAD_COUNT,
            "in %s, %s could have a decimal or a thousands separator; save the counts with neither"
                .formatted(field.label(), BadInput.quote(text)));
      }
      return Long.parseLong(text.replace(mark, ""));
    }
    return new BigDecimal(dialect == FieldValues.Dialect.JSON ? text : text.replace(',', '.'))
        .longValueExact();
  }
}
