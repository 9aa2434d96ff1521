package dev.credence.internal.file;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.credence.internal.fields.FieldValues;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes rows from the CSV parser. Only the cells that the mapping reads become strings. */
final class CsvRows extends CsvCallbackHandler<CsvRows.Row> {

  private static final char END = '\uFFFE';

  /**
   * This line is added after the file. If it is not read as a row, an unclosed quote has swallowed
   * it.
   */
  static final String LAST_LINE = "\n" + END;

  /** One row: the text for each of some slots of {@link FieldValues}. */
  static final class Row {
    final long line;
    final int[] slots;
    final @Nullable String[] texts;
    @Nullable BadInput fault;
    TotalRows.Label label = TotalRows.Label.NONE;
    String labelText = "";

    private int cellsFilled;
    private boolean startsAsComment;
    private boolean isLast;

    private Row(long line, int[] slots) {
      this.line = line;
      this.slots = slots;
      texts = new String[slots.length];
    }
  }

  private final CsvHeader header;

  /**
   * For each column, the most that it can say of totals. It is empty unless the file has counts.
   */
  private final TotalRows.Label[] trust;

  /** The slots that the file has columns for. */
  private final int[] slots;

  /** For each column, the places in {@link #slots} that it fills. */
  private final int[][] places;

  private final RepeatedCells[] repeated;
  private Row row;
  private int column;

  CsvRows(CsvHeader header, List<String> sources, TotalRows.Label[] trust) {
    this.trust = trust;
    this.header = header;
    int[] columns =
        sources.stream()
            .mapToInt(source -> source.isEmpty() ? -1 : header.columnOf(source))
            .toArray();
    slots = IntStream.range(0, columns.length).filter(slot -> columns[slot] >= 0).toArray();
    places = new int[header.columns().size()][];
    Arrays.setAll(
        places,
        i ->
            IntStream.range(0, slots.length).filter(place -> columns[slots[place]] == i).toArray());
    repeated = new RepeatedCells[slots.length];
    Arrays.setAll(repeated, _ -> new RepeatedCells());
    row = new Row(0, slots);
  }

  /** Passes on the rows that hold data. */
  void forEach(Iterable<Row> parsed, Consumer<Row> action) {
    long lastLine = 0;
    boolean ended = false;
    try {
      for (Row next : parsed) {
        lastLine = next.line;
        ended = next.isLast;
        boolean comment = next.startsAsComment && next.cellsFilled == 1;
        if (next.line > header.line() && next.cellsFilled > 0 && !comment && !ended) {
          action.accept(next);
        }
      }
    } catch (CsvParseException e) {
      throw new BadFile(
          row.line,
          "the row's quotes do not pair up, or it never ends: "
              + requireNonNullElse(e.getCause(), e).getMessage());
    }
    if (!ended) {
      throw new BadFile(lastLine, "a quote is opened and never closed");
    }
  }

  @Override
  protected void beginRecord(long line) {
    row = new Row(line, slots);
    column = 0;
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    int start = offset;
    int end = offset + length;
    while (start < end && isSpace(buffer[start])) {
      start++;
    }
    while (start < end && isSpace(buffer[end - 1])) {
      end--;
    }
    if (start < end) {
      row.cellsFilled++;
      if (column == 0 && !quoted) {
        row.isLast = buffer[start] == END;
        // In a file of one column, "#1001" is an id.
        row.startsAsComment =
            buffer[start] == '#'
                && (places.length > 1 || start + 1 == end || isSpace(buffer[start + 1]));
      }
      if (!quoted && buffer[start] == '"') {
        row.fault =
            new BadInput(Reason.BAD_FIELD, "there is a space before an opening quote; remove it");
      }
      if (column < trust.length) {
        noteLabel(buffer, start, end);
      }
      fill(buffer, start, end - start);
    }
    column++;
  }

  private void noteLabel(char[] buffer, int start, int end) {
    if (TotalRows.mayBeLabel(buffer, start, end)) {
      String text = new String(buffer, start, end - start);
      TotalRows.Label label = Collections.min(List.of(TotalRows.labelOf(text), trust[column]));
      if (label.compareTo(row.label) > 0) {
        row.label = label;
        row.labelText = text;
      }
    }
  }

  private void fill(char[] buffer, int start, int length) {
    if (column >= places.length) {
      row.fault =
          new BadInput(
              Reason.BAD_FIELD,
              "the row has more cells than the %d columns; put quotes around a cell that holds the delimiter"
                  .formatted(places.length));
      return;
    }
    for (int place : places[column]) {
      row.texts[place] = checked(repeated[place].of(buffer, start, length));
    }
  }

  private String checked(String text) {
    if (EventFile.isUndecodable(text)) {
      row.fault = EventFile.undecodable();
    }
    return text;
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || c == '\u00A0';
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {}

  @Override
  protected void setEmpty() {}

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return column;
  }

  @Override
  protected Row buildRecord() {
    return row;
  }
}
