package dev.credence.internal.terminal;

import java.util.regex.Pattern;

/**
 * Keeps a name from being run as a formula, or turned into a number or a date. The dashboard's
 * save-csv.js does the same.
 */
final class SpreadsheetText {
  private static final Pattern NOT_KEPT_AS_TEXT =
      Pattern.compile(
          String.join(
              "|",
              "\\s*[=+@'-].*",
              "[\\t\\r].*",
              // A short whole number looks the same as a number, so it is left alone.
              "(?!(0|[1-9]\\d{0,10})$)[\\s$€£(.,]*\\d[\\d\\s.,:/%e+)-]*([ap]m)?",
              "true|false",
              "(?=.*\\d)[\\d\\s/-]*(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)[\\d\\s.,/-]*"),
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private SpreadsheetText() {}

  /**
   * A name that starts with an apostrophe gets another, so a program can always take the first one
   * off.
   */
  static String of(String name) {
    return NOT_KEPT_AS_TEXT.matcher(name).matches() ? "'" + name : name;
  }
}
