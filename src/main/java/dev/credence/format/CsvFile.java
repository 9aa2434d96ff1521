package dev.credence.format;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** Reads events from delimited text. Only the cells that the mapping reads become strings. */
final class CsvFile extends CsvCallbackHandler<CsvFile> {
  /** A last line of our own. The parser lets an unclosed quote run to the end, and swallow it. */
  private static final char END = '\uFFFE';

  private final CsvHeader header;
  private final EventSink sink;
  private final Cells cells;
  private final EventReader reader;

  /** The slots that each column fills. */
  private final int[][] slots;

  private long line;
  private long nextLine;
  private int column;
  private int cellsFilled;
  private char firstCharacter;
  private boolean ended;
  private @Nullable BadInput fault;

  CsvFile(Mapping mapping, CsvHeader header, EventSink sink) {
    this.header = header;
    this.sink = sink;
    cells =
        new Cells(
            List.of(mapping),
            header.delimiter() == ','
                ? Cells.Dialect.COMMA_DELIMITER
                : Cells.Dialect.OTHER_DELIMITER);
    reader = new EventReader(mapping, cells);
    int[] columns =
        cells.sources.stream()
            .mapToInt(source -> source.isEmpty() ? -1 : header.columnOf(source))
            .toArray();
    slots = new int[header.columns().size()][];
    Arrays.setAll(
        slots,
        i -> IntStream.range(0, columns.length).filter(slot -> columns[slot] == i).toArray());
  }

  static CsvReader.CsvReaderBuilder parser(char delimiter) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .trimWhitespacesAroundQuotes(delimiter != ' ');
  }

  void read(Reader text) throws IOException {
    try (CsvReader<CsvFile> rows =
        parser(header.delimiter())
            .build(this, new SequenceReader(text, new StringReader("\n" + END)))) {
      rows.forEach(CsvFile::deliver);
    } catch (CsvParseException e) {
      throw new BadFile(
          line,
          "a quoted cell is not closed as it should be: "
              + requireNonNullElse(e.getCause(), e).getMessage());
    }
    if (!ended) {
      throw new BadFile(line, "a quote is opened and never closed");
    }
  }

  private void deliver() {
    boolean comment = firstCharacter == '#' && cellsFilled == 1;
    ended = firstCharacter == END;
    if (line <= header.line() || cellsFilled == 0 || comment || ended) {
      return;
    }
    try {
      if (fault != null) {
        throw fault;
      }
      sink.event(reader.read(null), line);
    } catch (BadInput bad) {
      sink.bad(bad, line);
    }
  }

  @Override
  protected void beginRecord(long startingLine) {
    // After the last row the parser begins one more, which must not move the line of an error.
    nextLine = startingLine;
    column = 0;
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    if (column == 0) {
      startRow();
    }
    int start = offset;
    int end = offset + length;
    while (start < end && isSpace(buffer[start])) {
      start++;
    }
    while (start < end && isSpace(buffer[end - 1])) {
      end--;
    }
    if (start < end) {
      cellsFilled++;
      firstCharacter = column == 0 && !quoted ? buffer[start] : firstCharacter;
      fill(buffer, start, end - start);
    }
    column++;
  }

  private void startRow() {
    line = nextLine;
    cellsFilled = 0;
    firstCharacter = 0;
    fault = null;
    cells.clear();
  }

  private void fill(char[] buffer, int start, int length) {
    if (column >= slots.length) {
      fault =
          new BadInput(
              Reason.BAD_FIELD,
              "the row has more cells than the %d columns; put quotes around a cell that holds the delimiter"
                  .formatted(slots.length));
      return;
    }
    for (int slot : slots[column]) {
      String text = new String(buffer, start, length);
      cells.set(slot, Cells.Kind.SCALAR, text);
      if (EventFile.isUndecodable(text)) {
        fault = EventFile.undecodable();
      }
    }
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || c == '\u00A0';
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    startRow();
  }

  @Override
  protected void setEmpty() {
    startRow();
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return column;
  }

  @Override
  protected CsvFile buildRecord() {
    return this;
  }
}
