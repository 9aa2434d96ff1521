package dev.credence.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.credence.message.HistoryQuery;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as the settings, the commands and the API spell them. */
public final class Durations {
  private static final Pattern DURATION =
      Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d|w)");
  private static final Map<String, Long> UNIT_MILLIS =
      Map.of(
          "ms",
          1L,
          "s",
          1_000L,
          "m",
          60_000L,
          "h",
          3_600_000L,
          "d",
          86_400_000L,
          "w",
          604_800_000L);
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  /** Returns the length, if the text is one from a millisecond to 100 years. */
  static Optional<Duration> parse(String text) {
    Matcher parts = DURATION.matcher(text);
    double millis =
        parts.matches()
            ? Double.parseDouble(parts.group(1)) * requireNonNull(UNIT_MILLIS.get(parts.group(2)))
            : 0;
    return millis < 1 || millis > LONGEST.toMillis()
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(Math.round(millis)));
  }

  /** Reads the step of a history, or throws {@link IllegalArgumentException}. */
  public static Duration step(String text) {
    return HistoryQuery.checkStep(parse(text).orElse(Duration.ZERO));
  }
}
