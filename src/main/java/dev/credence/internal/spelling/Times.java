package dev.credence.internal.spelling;

import static java.util.Objects.requireNonNullElse;

import com.ethlo.time.DateTime;
import com.ethlo.time.ITU;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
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

/** Reads times: ISO 8601 and epoch numbers in any usual unit, or else one given pattern. */
public final class Times {
  /** No pattern, and UTC where a time has no zone. */
  public static final Times STANDARD = new Times(null, "UTC");

  /** An epoch number this large is in the next finer unit: it is the year 5138, or else 1973. */
  private static final double FIRST_MILLISECONDS = 1e11;

  private static final double FIRST_MICROSECONDS = 1e14;
  private static final double FIRST_NANOSECONDS = 1e17;
  private static final Instant EARLIEST_EPOCH_IN_FILE = Instant.parse("1973-01-01T00:00:00Z");

  /** A date and a time in digits alone. As an epoch number, it falls before the time below. */
  private static final Pattern DIGITS_OF_A_DATE =
      Pattern.compile(
          "(19|20)\\d\\d%1$s|[0-4]\\d%1$s[0-5]\\d(\\d{3})?"
              .formatted("(0[1-9]|1[0-2])[0-3]\\d[0-2]\\d[0-5]\\d"));

  private static final Instant LAST_DATE_IN_DIGITS = Instant.parse("1986-01-01T00:00:00Z");

  private static final String LETTERS =
      "Letter case matters, as in dd/MM/yyyy HH:mm:ss, and hh needs an a for AM or PM";

  private static final Pattern YEAR_LAST =
      Pattern.compile("\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{2,4}\\b.*");

  /** Year-first spellings that are clear, though not quite what the quick parser takes. */
  private static final DateTimeFormatter LOOSE =
      formatter("uuuu[-][/]M[-][/]d[['T'][ ]H:mm[:ss]", true);

  /** Dates as reports write them, such as "Mon, Mar 2, 2026", "2 Mar 2026" and "March 2026". */
  private static final DateTimeFormatter IN_WORDS =
      formatter("[EEE, ][d ][MMMM][MMM] [d, ]uuuu", false);

  private static final DateTimeFormatter MONTH = formatter("uuuu-MM", false);

  /** Debezium gives a date as its number of days since 1970. */
  private static final long MOST_DAYS = 100_000;

  private final boolean fromDebezium;
  private final @Nullable DateTimeFormatter pattern;
  private final ZoneId zone;

  /** The latest time that a file may hold. It is absent for topics, which have no such checks. */
  private final @Nullable Instant latestInFile;

  /** Takes a {@link DateTimeFormatter} pattern, and the zone of the times that state none. */
  public Times(@Nullable String pattern, String zone) {
    this(pattern, zone, null);
  }

  /** Returns a reader for a file, which also refuses times that are surely misread. */
  public static Times inFile(@Nullable String pattern, String zone, Instant now) {
    return new Times(pattern, zone, now.plus(Duration.ofDays(1)));
  }

  private Times(@Nullable String pattern, String zone, @Nullable Instant latestInFile) {
    this.latestInFile = latestInFile;
    fromDebezium = false;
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

  private Times(Times other) {
    pattern = other.pattern;
    zone = other.zone;
    latestInFile = other.latestInFile;
    fromDebezium = true;
  }

  /** Returns a reader for the numbers that Debezium makes of a table's dates and times. */
  public Times forDebezium() {
    return new Times(this);
  }

  private static DateTimeFormatter formatter(String pattern, boolean withTail) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    if (withTail) {
      builder.optionalStart().appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true).optionalEnd();
      builder.appendPattern("[ ][XXX][X]['UTC']['['VV']']]");
    }
    // Parsing is strict, or 31 April would quietly become the 30th. "yyyy" then needs an era.
    return builder
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  public Instant read(String text) {
    Instant time;
    try {
      time = pattern != null ? parse(pattern, text) : isNumber(text) ? epoch(text) : iso(text);
    } catch (DateTimeException | NumberFormatException e) {
      throw bad(text, advice(text));
    }
    return checked(time, text);
  }

  /** Reads a number as its digits would be read. */
  public Instant read(long number) {
    if (pattern != null || latestInFile != null || number < MOST_DAYS) {
      return read(Long.toString(number));
    }
    boolean isMillis = number >= (long) FIRST_MILLISECONDS && number < (long) FIRST_MICROSECONDS;
    return isMillis ? ofMillis(number) : epoch((double) number);
  }

  public Instant read(Instant stated) {
    return stated.isBefore(Instant.EPOCH) ? checked(stated, stated.toString()) : stated;
  }

  private Instant checked(Instant time, String text) {
    if (time.isBefore(Instant.EPOCH)) {
      throw bad(text, "is before 1970");
    }
    if (latestInFile != null && time.isAfter(latestInFile)) {
      throw bad(
          text,
          "reads as "
              + time
              + ", which is more than a day ahead; correct it, or give its pattern with --time-format");
    }
    return time;
  }

  private String advice(String text) {
    if (pattern != null) {
      return "does not fit the given time format. " + LETTERS;
    }
    return (YEAR_LAST.matcher(text).matches()
            ? "could be day-first or month-first"
            : "is neither ISO 8601 nor an epoch number")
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

  private Instant epoch(String text) {
    boolean whole =
        text.length() < 19
            && text.indexOf('.') < 0
            && text.indexOf('e') < 0
            && text.indexOf('E') < 0;
    double number = whole ? (double) Long.parseLong(text) : Double.parseDouble(text);
    if (fromDebezium && whole && Math.abs(number) < MOST_DAYS) {
      return LocalDate.ofEpochDay((long) number).atStartOfDay(zone).toInstant();
    }
    Instant time = epoch(number);
    if (latestInFile != null
        && (time.isBefore(EARLIEST_EPOCH_IN_FILE)
            || (time.isBefore(LAST_DATE_IN_DIGITS) && DIGITS_OF_A_DATE.matcher(text).matches()))) {
      throw bad(
          text,
          "as an epoch number would be "
              + time
              + ". If it is a spreadsheet's day number, save it as ISO 8601; if it is a date in digits, give its pattern, as in --time-format yyMMddHH");
    }
    return time;
  }

  private Instant epoch(double number) {
    double millis =
        number < FIRST_MILLISECONDS
            ? number * 1e3
            : number < FIRST_MICROSECONDS
                ? number
                : number < FIRST_NANOSECONDS ? number / 1e3 : number / 1e6;
    // Record timestamps are rounded down too. The microsecond makes up for a double's error.
    return ofMillis((long) Math.floor(millis + 0.001));
  }

  private Instant ofMillis(long millis) {
    Instant time = Instant.ofEpochMilli(millis);
    // Debezium gives a column with no zone as if its time were in UTC.
    return fromDebezium
        ? LocalDateTime.ofInstant(time, ZoneOffset.UTC).atZone(zone).toInstant()
        : time;
  }

  private Instant iso(String text) {
    if (text.length() == "2026-03".length() && text.charAt(4) == '-') {
      return parse(MONTH, text);
    }
    if (Character.isLetter(text.charAt(0))
        || (text.length() > 3 && Character.isLetter(text.charAt(3)))) {
      return parse(IN_WORDS, text);
    }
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
            dateOf(parsed),
            requireNonNullElse(timeOfDay, LocalTime.MIDNIGHT),
            requireNonNullElse(stated, text.endsWith("UTC") ? ZoneOffset.UTC : zone))
        .toInstant();
  }

  /** A month with no day starts on its first. */
  private static LocalDate dateOf(TemporalAccessor parsed) {
    boolean hasDay =
        parsed.isSupported(ChronoField.DAY_OF_MONTH)
            || parsed.isSupported(ChronoField.DAY_OF_YEAR)
            || parsed.isSupported(ChronoField.DAY_OF_WEEK);
    return hasDay ? LocalDate.from(parsed) : YearMonth.from(parsed).atDay(1);
  }

  private static BadInput bad(String text, String problem) {
    return new BadInput(Reason.BAD_TIME, "the time " + BadInput.quote(text) + " " + problem);
  }
}
