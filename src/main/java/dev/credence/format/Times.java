package dev.credence.format;

import static java.util.Objects.requireNonNullElse;

import com.ethlo.time.DateTime;
import com.ethlo.time.ITU;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times: ISO 8601 and epoch seconds or milliseconds, or else one given pattern. */
public final class Times {
  /** No pattern, and UTC where a time has no zone. */
  public static final Times STANDARD = new Times(null, "UTC");

  /** As seconds this is the year 5138, and as milliseconds 1973. */
  private static final double FIRST_MILLISECONDS = 1e11;

  private static final String LETTERS =
      "Letter case matters, as in dd/MM/yyyy HH:mm:ss, and hh needs an a for AM or PM";

  private static final Pattern YEAR_LAST =
      Pattern.compile("\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{2,4}\\b.*");

  /** Year-first spellings that are clear, though not quite what the quick parser takes. */
  private static final DateTimeFormatter LOOSE =
      formatter("uuuu[-][/]M[-][/]d[['T'][ ]H:mm[:ss]", true);

  private final @Nullable DateTimeFormatter pattern;
  private final ZoneId zone;

  /** Takes a {@link DateTimeFormatter} pattern, and the zone of the times that state none. */
  public Times(@Nullable String pattern, String zone) {
    try {
      this.zone = ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "the time zone "
              + BadInput.quote(zone)
              + " is unknown; write one like Europe/Paris or +01:00",
          e);
    }
    this.pattern = pattern == null ? null : formatter(pattern, false);
  }

  private static DateTimeFormatter formatter(String pattern, boolean withTail) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    if (withTail) {
      builder.optionalStart().appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true).optionalEnd();
      builder.appendPattern("[ ][XXX][X]['UTC']['['VV']']]");
    }
    // Strict, or 31 April would quietly become the 30th; "yyyy" then needs an era.
    return builder
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  Instant read(String text, boolean fromSpreadsheet) {
    Instant time;
    try {
      time =
          pattern != null
              ? parse(pattern, text)
              : isNumber(text) ? epoch(text, fromSpreadsheet) : iso(text);
    } catch (DateTimeException | NumberFormatException e) {
      throw bad(text, advice(text));
    }
    if (time.isBefore(Instant.EPOCH)) {
      throw bad(text, "is before 1970");
    }
    return time;
  }

  private String advice(String text) {
    if (pattern != null) {
      return "does not fit the given time format. " + LETTERS;
    }
    return (YEAR_LAST.matcher(text).matches()
            ? "could be day-first or month-first"
            : "is neither ISO 8601 nor epoch seconds or milliseconds")
        + "; give its pattern with --time-format (in the settings, timeFormat), such as \"dd/MM/yyyy HH:mm\" or \"M/d/yyyy H:mm\"";
  }

  private static boolean isNumber(String text) {
    for (int i = 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < '0' || c > '9') && c != '.' && c != 'e' && c != 'E' && c != '+') {
        return false;
      }
    }
    return true;
  }

  private static Instant epoch(String text, boolean fromSpreadsheet) {
    boolean whole =
        text.length() < 19
            && text.indexOf('.') < 0
            && text.indexOf('e') < 0
            && text.indexOf('E') < 0;
    double number = whole ? (double) Long.parseLong(text) : Double.parseDouble(text);
    if (fromSpreadsheet
        && ((number > 25_000 && number < 75_000) || (number > 1970_00_00 && number < 2100_00_00))) {
      throw bad(
          text,
          "looks like a spreadsheet's day number or yyyyMMdd, not epoch seconds; save it as ISO 8601, or give --time-format");
    }
    return Instant.ofEpochMilli(Math.round(number < FIRST_MILLISECONDS ? number * 1000 : number));
  }

  private Instant iso(String text) {
    DateTime time;
    try {
      time = ITU.parseLenient(text);
    } catch (DateTimeException e) {
      return parse(LOOSE, text);
    }
    return time.getOffset().isPresent()
        ? time.toInstant()
        : LocalDateTime.of(
                time.getYear(),
                time.getMonth(),
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond(),
                time.getNano())
            .atZone(zone)
            .toInstant();
  }

  private Instant parse(DateTimeFormatter formatter, String text) {
    TemporalAccessor parsed = formatter.parse(text);
    LocalTime timeOfDay = parsed.query(TemporalQueries.localTime());
    if (timeOfDay == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
      throw bad(text, "has no clear hour under the given time format. " + LETTERS);
    }
    ZoneId stated = parsed.query(TemporalQueries.zone());
    return ZonedDateTime.of(
            LocalDate.from(parsed),
            requireNonNullElse(timeOfDay, LocalTime.MIDNIGHT),
            requireNonNullElse(stated, text.endsWith("UTC") ? ZoneOffset.UTC : zone))
        .toInstant();
  }

  private static BadInput bad(String text, String problem) {
    return new BadInput(Reason.BAD_TIME, "the time " + BadInput.quote(text) + " " + problem);
  }
}
