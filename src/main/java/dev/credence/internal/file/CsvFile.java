package dev.credence.internal.file;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.credence.internal.input.EventReader;
import dev.credence.internal.input.Field;
import dev.credence.internal.input.FieldValues;
import dev.credence.internal.input.Mapping;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.List;
import org.apache.commons.io.input.SequenceReader;

/** Reads events from delimited text. */
final class CsvFile {

  private final CsvHeader header;
  private final EventSink sink;
  private final FieldValues values;
  private final EventReader reader;
  private final Mapping mapping;
  private final TotalRows totals = new TotalRows();

  CsvFile(Mapping mapping, CsvHeader header, EventSink sink) {
    this.header = header;
    this.sink = sink;
    values =
        new FieldValues(
            List.of(mapping),
            header.delimiter() == ','
                ? FieldValues.Dialect.COMMA_DELIMITER
                : FieldValues.Dialect.OTHER_DELIMITER);
    reader = new EventReader(mapping, values);
    this.mapping = mapping;
    if (values.keepsOtherNames) {
      values.otherNames.addAll(header.otherColumns(values.sources));
    }
  }

  static CsvReader.CsvReaderBuilder parser(char delimiter, String sample) {
    // Allowing for spaces around quotes halves the parser's speed, and most files have no quotes.
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .allowExtraFields(true)
        .allowMissingFields(true)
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
          values.set(row.slots[i], FieldValues.Kind.SCALAR, text);
        }
      }
      if (totals.isTotal(row.label, reader::counts)) {
        sink.total(row.labelText, row.line);
        return;
      }
      if (row.fault != null) {
        throw row.fault;
      }
      Event event = reader.read(null);
      reader.probability().ifPresent(sink::chosenWith);
      if (event instanceof Observation data) {
        totals.add(data);
      }
      sink.event(event, row.line);
    } catch (BadInput bad) {
      sink.bad(bad, row.line);
    }
  }
}
