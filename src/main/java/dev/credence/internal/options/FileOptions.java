package dev.credence.internal.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.file.EventFile;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.Field;
import dev.credence.internal.input.Layout;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.spelling.Outcomes;
import dev.credence.internal.spelling.Times;
import dev.credence.internal.spelling.WholeNumbers;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read a file of events. */
public final class FileOptions {
  @Option(
      names = "--key",
      split = ",",
      paramLabel = "COLUMN",
      description =
          "The key's column; several are joined with \"/\". This and the next eight default to their own names.")
  private List<String> key = List.of();

  @Option(names = "--arm", split = ",", paramLabel = "COLUMN", description = "The arm's column.")
  private List<String> arm = List.of();

  @Option(
      names = "--outcome",
      paramLabel = "COLUMN",
      description = "The column of true/false, yes/no or 1/0.")
  private @Nullable String outcome;

  @Option(
      names = "--successes",
      paramLabel = "COLUMN",
      description = "The column that counts true outcomes.")
  private @Nullable String successes;

  @Option(names = "--trials", paramLabel = "COLUMN", description = "The column that counts trials.")
  private @Nullable String trials;

  @Option(
      names = "--failures",
      paramLabel = "COLUMN",
      description = "The column that counts false outcomes, in place of trials.")
  private @Nullable String failures;

  @Option(
      names = "--trial-id",
      split = ",",
      paramLabel = "COLUMN",
      description = "The trial id's column.")
  private List<String> trialId = List.of();

  @Option(
      names = "--time",
      split = ",",
      paramLabel = "COLUMN",
      description = "The time's column; several, such as Date,Time, are joined with a space.")
  private List<String> time = List.of();

  @Option(
      names = "--retract",
      paramLabel = "COLUMN",
      description = "The column that is true where a row takes an earlier one back.")
  private @Nullable String retract;

  @Option(names = "--key-value", paramLabel = "KEY", description = "One key for the whole file.")
  private @Nullable String keyValue;

  @Option(names = "--key-row", description = "Each row is its own key, named by its number from 1.")
  private boolean keyRow;

  @Option(
      names = "--blank",
      paramLabel = "zero",
      description = "Read a count that is left blank as zero.")
  private @Nullable String blank;

  @Option(
      names = "--thousands",
      paramLabel = "CHAR",
      description = "The mark between groups of digits, where 9,000 or 9.000 could be nine.")
  private @Nullable Character thousands;

  @Option(
      names = "--true-when",
      split = ",",
      paramLabel = "WORD",
      description = "Outcomes that are true, such as fail,scrap.")
  private List<String> trueWhen = List.of();

  @Option(
      names = "--false-when",
      split = ",",
      paramLabel = "WORD",
      description = "Outcomes that are false, such as pass.")
  private List<String> falseWhen = List.of();

  @Option(
      names = "--time-format",
      paramLabel = "PATTERN",
      description = "Such as \"dd/MM/yyyy HH:mm\" (default: ISO 8601, or an epoch number).")
  private @Nullable String timeFormat;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "The zone of times that state none (default: UTC).")
  private String timeZone = "UTC";

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "One character, or \"tab\" (default: comma, semicolon, tab or bar, as found).")
  private @Nullable String delimiter;

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "The columns' names, for a file with no header.")
  private List<String> columns = List.of();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of a file with no byte-order mark (default: UTF-8).")
  private Charset encoding = UTF_8;

  @Option(
      names = "--skip-bad",
      description = "Report bad rows and go on, where the first would stop the command.")
  public boolean skipBad;

  public EventFile format(EventKind kind) {
    return format(kind, fields(), keyValue, columns);
  }

  /** Returns the format of a log of decisions with their outcomes. */
  public EventFile logFormat(String probabilityColumn) {
    Map<Field, List<String>> fields = fields();
    fields.put(Field.PROBABILITY, List.of(probabilityColumn));
    fields.putIfAbsent(Field.ARM, List.of(Field.ARM.label()));
    return format(EventKind.OBSERVATIONS, fields, keyValue, columns);
  }

  /**
   * A rewards file beside the main one shares its spelling, its id and time columns and, if it has
   * them, its arm columns.
   */
  public EventFile rewardsFormat() {
    Map<Field, List<String>> fields = fields();
    fields.keySet().retainAll(Set.of(Field.TRIAL_ID, Field.TIME));
    return format(EventKind.REWARDS, fields, null, List.of());
  }

  private EventFile format(
      EventKind kind,
      Map<Field, List<String>> fields,
      @Nullable String constantKey,
      List<String> names) {
    boolean keyIsRow = keyRow && kind == EventKind.OBSERVATIONS;
    if (keyIsRow && (fields.put(Field.KEY, List.of()) != null || constantKey != null)) {
      throw new IllegalArgumentException("give only one of --key, --key-value and --key-row");
    }
    Mapping mapping =
        new Mapping(
            kind,
            Map.of(),
            fields,
            constantKey,
            null,
            new Outcomes(trueWhen, falseWhen),
            Times.inFile(timeFormat, timeZone, Instant.now()),
            numbers(),
            Layout.PLAIN,
            kind == EventKind.REWARDS ? arm : List.of());
    return new EventFile(
        mapping, encoding, delimiter(), names.stream().map(String::strip).toList(), keyIsRow);
  }

  private WholeNumbers numbers() {
    if (blank != null && !blank.equalsIgnoreCase("zero") && !blank.equals("0")) {
      throw new IllegalArgumentException("--blank takes only \"zero\"");
    }
    if (thousands != null && ",.' ".indexOf(thousands) < 0) {
      throw new IllegalArgumentException(
          "--thousands takes a comma, a dot, an apostrophe or a space");
    }
    return new WholeNumbers(blank != null, thousands);
  }

  private Map<Field, List<String>> fields() {
    Map<Field, List<String>> fields =
        new EnumMap<>(Map.of(Field.KEY, key, Field.ARM, arm, Field.TRIAL_ID, trialId));
    fields.put(Field.OUTCOME, Stream.ofNullable(outcome).toList());
    fields.put(Field.SUCCESSES, Stream.ofNullable(successes).toList());
    fields.put(Field.TRIALS, Stream.ofNullable(trials).toList());
    fields.put(Field.FAILURES, Stream.ofNullable(failures).toList());
    fields.put(Field.TIME, time);
    fields.put(Field.RETRACT, Stream.ofNullable(retract).toList());
    fields.values().removeIf(List::isEmpty);
    return fields;
  }

  private @Nullable Character delimiter() {
    if (delimiter == null) {
      return null;
    }
    String character = delimiter.equals("tab") || delimiter.equals("\\t") ? "\t" : delimiter;
    if (character.length() != 1) {
      throw new IllegalArgumentException("--delimiter takes one character, or \"tab\"");
    }
    return character.charAt(0);
  }
}
