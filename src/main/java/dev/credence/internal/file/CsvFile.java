package dev.credence.internal.file;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.input.EventReader;
import dev.credence.internal.input.Field;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.spelling.WholeNumbers;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.input.SequenceReader;

/** Reads events from delimited text. */
final class CsvFile {

  private final CsvHeader header;
  private final EventSink sink;
  private final FieldValues values;
  private final EventReader reader;
  private final Mapping mapping;
  private final boolean keyIsRow;

  /** The slots of the columns that every row of data has a count in. */
  private final int[] counts;

  private final int forgets;
  private long dataRows;
  private final TotalRows totals = new TotalRows();

  CsvFile(EventFile file, CsvHeader header, EventSink sink) {
    mapping = file.mapping();
    keyIsRow = file.keyIsRow();
    this.header = header;
    this.sink = sink;
    values =
        Mapping.slotsFor(
            List.of(mapping),
            header.delimiter() == ','
                ? FieldValues.Dialect.COMMA_DELIMITER
                : FieldValues.Dialect.OTHER_DELIMITER);
    reader = new EventReader(mapping, values);
    // A file that has outcomes too may leave the counts of such rows blank.
    counts =
        header.has(mapping, Field.OUTCOME)
            ? new int[0]
            : Stream.of(Field.SUCCESSES, Field.TRIALS, Field.FAILURES)
                .filter(field -> header.has(mapping, field))
                .mapToInt(field -> values.sources.indexOf(mapping.sources(field).getFirst()))
                .toArray();
    forgets =
        header.has(mapping, Field.FORGET)
            ? values.sources.indexOf(mapping.sources(Field.FORGET).getFirst())
            : FieldValues.BARE;
    if (values.keepsOtherNames) {
      values.otherNames.addAll(header.otherColumns(values.sources));
    }
  }

  static CsvReader.CsvReaderBuilder parser(char delimiter, String sample) {
    // Allowing for spaces around quotes halves the parser's speed, and most files have no quotes.
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .trimWhitespacesAroundQuotes(delimiter != ' ' && sample.indexOf('"') >= 0);
  }

  void read(Reader text, String sample) throws IOException {
    TotalRows.Label[] trust =
        header.has(mapping, Field.SUCCESSES)
            ? TotalRows.trustIn(header, mapping, header.rowsBelow(sample))
            : new TotalRows.Label[0];
    CsvRows splitter = new CsvRows(header, values.sources, trust);
    CsvReader<CsvRows.Row> parsed =
        parser(header.delimiter(), sample)
            .build(splitter, new SequenceReader(text, new StringReader(CsvRows.LAST_LINE)));
    ReadAhead.run(rows -> splitter.forEach(parsed, rows), this::deliver);
  }

  private void deliver(CsvRows.Row row) {
    try {

      values.clear();
      for (int i = 0; i < row.texts.length; i++) {
        String text = row.texts[i];
        if (text != null) {
          values.set(row.slots[i], text);
        }
      }
      int blanks = blankCounts();
      if (blanks > 0 && blanks < counts.length && mapping.numbers().blankIsZero()) {
        Arrays.stream(counts).filter(this::isBlank).forEach(slot -> values.set(slot, "0"));
        blanks = 0;
      }
      // With blank counts a row is no sum, so only a plain label makes it a total.
      if ((blanks == 0 || row.label == TotalRows.Label.CERTAIN)
          && totals.isTotal(row.label, reader::counts)) {
        sink.total(row.labelText, row.line);
        return;
      }
      dataRows++;
      if (row.fault != null) {
        throw row.fault;
      }
      if (blanks > 0 && !values.hasValue(forgets) && isEmptyRow(blanks)) {
        return;
      }
      Event event = reader.read(EventFile.rowKey(keyIsRow, dataRows));
      reader.probability().ifPresent(sink::chosenWith);
      if (event instanceof Observation data) {
        totals.add(data);
      }
      sink.event(event, row.line);
    } catch (BadInput bad) {
      sink.bad(bad, row.line);
    } catch (WholeNumbers.Ambiguous e) {
      throw new BadFile(row.line, e.getMessage());
    }
  }

  private int blankCounts() {
    int blanks = 0;
    for (int slot : counts) {
      blanks += isBlank(slot) ? 1 : 0;
    }
    return blanks;
  }

  private boolean isBlank(int slot) {
    return !values.hasValue(slot) || WholeNumbers.isBlank(values.text(slot));
  }

  /**
   * Returns true if a row has no counts at all. One that lacks a count which it needs is refused.
   */
  private boolean isEmptyRow(int blanks) {
    if (blanks < counts.length && (isBlank(counts[0]) || counts.length - blanks < 2)) {
      int blank = Arrays.stream(counts).filter(this::isBlank).findFirst().orElseThrow();
      throw new WholeNumbers.Ambiguous(
          "the count in %s is blank. If that means none, as it does in Meta's reports, add --blank zero"
              .formatted(BadInput.quote(values.sources.get(blank))));
    }
    return blanks == counts.length;
  }
}
