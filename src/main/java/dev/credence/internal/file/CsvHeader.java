package dev.credence.internal.file;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.Field;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.spelling.Spelling;
import dev.credence.message.BadInput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A delimited file's layout. The header is the first row that, under some delimiter, has the
 * columns that the mapping needs; so titles and comments above it, and the delimiter, need no
 * flags.
 *
 * @param line the line of the header, or 0 if the columns were given
 */
record CsvHeader(char delimiter, long line, List<String> columns) {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
  private static final int ROWS_SEARCHED = 200;

  static CsvHeader find(EventFile file, String sample) {
    List<CsvHeader> rows = new ArrayList<>();
    for (char delimiter : file.delimiter() == null ? DELIMITERS : List.of(file.delimiter())) {
      rows.addAll(firstRows(delimiter, sample));
    }
    rows.sort(Comparator.comparingLong(CsvHeader::line));
    Mapping mapping = file.mapping();
    if (!file.columns().isEmpty()) {
      char delimiter =
          rows.stream()
              .filter(row -> row.columns.size() == file.columns().size())
              .map(CsvHeader::delimiter)
              .findFirst()
              .orElse(requireNonNullElse(file.delimiter(), ','));
      rows = List.of(new CsvHeader(delimiter, 0, file.columns()));
    }
    // Failing a match, the likeliest header is the nearest miss, and then the widest row.
    Comparator<CsvHeader> likeliest =
        Comparator.<CsvHeader>comparingInt(row -> row.missing(mapping).size())
            .thenComparingLong(row -> row.missing(mapping).isEmpty() ? row.line : 0)
            .thenComparingInt(row -> -row.columns.size());
    CsvHeader header = rows.stream().min(likeliest).orElse(new CsvHeader(',', 1, List.of()));
    if (!header.missing(mapping).isEmpty()) {
      throw header.lacking(mapping);
    }
    return header;
  }

  private static List<CsvHeader> firstRows(char delimiter, String sample) {
    List<CsvHeader> rows = new ArrayList<>();
    Iterator<CsvRecord> records = CsvFile.parser(delimiter, sample).ofCsvRecord(sample).iterator();
    try {
      while (rows.size() < ROWS_SEARCHED && records.hasNext()) {
        CsvRecord row = records.next();
        rows.add(
            new CsvHeader(
                delimiter,
                row.getStartingLineNumber(),
                row.getFields().stream().map(String::strip).toList()));
      }
    } catch (CsvParseException wrongDelimiter) {
      return rows;
    }
    return rows;
  }

  /** Returns the cells of the first rows below the header that are not empty. */
  List<List<String>> rowsBelow(String sample) {
    return firstRows(delimiter, sample).stream()
        .filter(row -> row.line > line && !String.join("", row.columns).isEmpty())
        .map(CsvHeader::columns)
        .toList();
  }

  /** Returns the column of a source, or -1. Letter case, spaces, "_" and "-" do not matter. */
  int columnOf(String source) {
    List<Integer> found = matches(source);
    if (found.size() > 1) {
      throw new BadFile(
          line,
          "more than one column is called " + BadInput.quote(source) + "; rename all but one");
    }
    return found.isEmpty() ? -1 : found.getFirst();
  }

  /** Returns the names of the columns that none of these sources reads. */
  List<String> otherColumns(List<String> sources) {
    Set<Integer> read =
        sources.stream().flatMap(source -> matches(source).stream()).collect(Collectors.toSet());
    return IntStream.range(0, columns.size())
        .filter(i -> !read.contains(i))
        .mapToObj(columns::get)
        .toList();
  }

  private List<Integer> matches(String source) {
    Predicate<String> same =
        columns.contains(source)
            ? source::equals
            : name -> Spelling.simplify(name).equals(Spelling.simplify(source));
    return IntStream.range(0, columns.size())
        .filter(i -> same.test(columns.get(i)))
        .boxed()
        .toList();
  }

  private List<Field> missing(Mapping mapping) {
    Set<Field> needed =
        EnumSet.of(mapping.kind() == EventKind.REWARDS ? Field.TRIAL_ID : Field.KEY);
    needed.addAll(mapping.fields().keySet());
    if (mapping.kind() == EventKind.OBSERVATIONS
        && !has(mapping, Field.OUTCOME)
        && !has(mapping, Field.FORGET)) {
      boolean counted =
          has(mapping, Field.SUCCESSES)
              || has(mapping, Field.TRIALS)
              || mapping.sources(Field.OUTCOME).isEmpty();
      needed.addAll(
          counted
              ? Set.of(
                  Field.SUCCESSES, has(mapping, Field.FAILURES) ? Field.FAILURES : Field.TRIALS)
              : Set.of(Field.OUTCOME));
    }
    return needed.stream()
        .filter(field -> !mapping.sources(field).isEmpty() && !has(mapping, field))
        .toList();
  }

  boolean has(Mapping mapping, Field field) {
    List<String> sources = mapping.sources(field);
    return !sources.isEmpty() && sources.stream().noneMatch(source -> matches(source).isEmpty());
  }

  private BadFile lacking(Mapping mapping) {
    if (columns.stream().anyMatch(EventFile::isUndecodable)) {
      return new BadFile(line, EventFile.undecodable().getMessage());
    }
    Field field = missing(mapping).getFirst();
    String otherWay =
        switch (field) {
          case KEY -> ", or give one key for the whole file with --key-value";
          case OUTCOME -> ", or counts with --successes and --trials";
          default -> "";
        };
    return new BadFile(
        Math.max(1, line),
        "there is no column %s; the columns are %s. Name the right one with --%s%s. A file with no header needs --columns"
            .formatted(
                BadInput.quote(String.join(", ", mapping.sources(field))),
                columns.stream().limit(60).map(BadInput::quote).collect(Collectors.joining(", ")),
                field.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                otherWay));
  }
}
