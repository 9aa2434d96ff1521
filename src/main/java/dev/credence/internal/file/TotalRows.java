package dev.credence.internal.file;

import dev.credence.internal.input.Field;
import dev.credence.internal.input.Mapping;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the rows of totals in a file of counts, which would count everything twice.
 *
 * <p>A row with a plain label, such as "Total: Campaigns", is one. A label such as "East Total" or
 * "Total Wine" may be a name, so its row is one only if its counts are the sum of the rows before
 * it.
 */
final class TotalRows {
  /** What a row's cells say of it. */
  enum Label {
    NONE,
    /** The word "total" starts a longer text, as names often do. */
    STARTS_WITH_TOTAL,
    /** A text ends in the word "total", or a plain label stands where a note might. */
    LIKELY,
    CERTAIN
  }

  /** Reports are exported in their user's language. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?iu)(grand |sub-?)?(total(s|e|es|t)?|sum(me|ma)?|totaal|gesamt(summe|ergebnis)?|toplam|łącznie|итого|合計|总计|總計)( général| general| geral)?(\\h*[:：].*)?");

  private static final Pattern WORD_AT_END = Pattern.compile("(?i).*\\Wtotals?");
  private static final Pattern WORD_AT_START = Pattern.compile("(?i)totals?\\W.*");

  private Sum sinceLastTotal = new Sum();
  private final Sum all = new Sum();

  private static final class Sum {
    long rows;
    long successes;
    long trials;

    void add(Observation row) {
      rows++;
      successes += row.successes();
      trials += row.trials();
    }

    boolean isRepeatedBy(Counts row, int fewestRows) {
      return rows >= fewestRows
          && trials > 0
          && row.equals(new Counts((double) successes, (double) trials));
    }
  }

  /**
   * Returns, for each column, the most that its cells can say. A column that has a label in every
   * row describes the whole file, and one after the counts that nothing reads may be a note.
   */
  static Label[] trustIn(CsvHeader header, Mapping mapping, List<List<String>> firstRows) {
    int counts = header.columnOf(mapping.sources(Field.SUCCESSES).getFirst());
    List<Integer> names =
        Stream.of(Field.KEY, Field.ARM)
            .flatMap(field -> mapping.sources(field).stream())
            .map(header::columnOf)
            .toList();
    Label[] trust = new Label[header.columns().size()];
    Arrays.setAll(
        trust,
        column -> {
          List<String> cells =
              firstRows.stream()
                  .filter(row -> column < row.size() && !row.get(column).isEmpty())
                  .map(row -> row.get(column))
                  .toList();
          if (cells.size() > 1
              && cells.size() == firstRows.size()
              && cells.stream().allMatch(PLAIN.asMatchPredicate())) {
            return Label.NONE;
          }
          return column < counts || names.contains(column) ? Label.CERTAIN : Label.LIKELY;
        });
    return trust;
  }

  /** Returns what one cell says of its row. */
  static Label labelOf(String cell) {
    if (PLAIN.matcher(cell).matches()) {
      return Label.CERTAIN;
    }
    if (WORD_AT_END.matcher(cell).matches()) {
      return Label.LIKELY;
    }
    return WORD_AT_START.matcher(cell).matches() ? Label.STARTS_WITH_TOTAL : Label.NONE;
  }

  /**
   * Returns false for nearly every cell that is no label, and is far quicker than {@link #labelOf}.
   */
  static boolean mayBeLabel(char[] text, int start, int end) {
    int first = text[start] | 0x20;
    int second = end - start < 2 ? 0 : text[start + 1] | 0x20;
    int last = text[end - 1] | 0x20;
    return first > 'z'
        || (first == 't' && second == 'o')
        || (first == 's' && second == 'u')
        || (first == 'g' && (second == 'r' || second == 'e'))
        || (end - start > 5 && (text[end - (last == 's' ? 2 : 1)] | 0x20) == 'l');
  }

  /** Returns true if the next row is a total. Its counts are read only if its label is in doubt. */
  boolean isTotal(Label label, Supplier<Counts> counts) {
    boolean total =
        switch (label) {
          case NONE -> false;
          case STARTS_WITH_TOTAL -> isSum(counts.get(), 2);
          case LIKELY -> isSum(counts.get(), 1);
          case CERTAIN -> true;
        };
    if (total) {
      sinceLastTotal = new Sum();
    }
    return total;
  }

  private boolean isSum(Counts row, int fewestRows) {
    return sinceLastTotal.isRepeatedBy(row, fewestRows) || all.isRepeatedBy(row, fewestRows);
  }

  /** Takes a row of data. */
  void add(Observation row) {
    sinceLastTotal.add(row);
    all.add(row);
  }
}
