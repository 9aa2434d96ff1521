package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the events that one mapping makes of a record. */
sealed interface MappingReader permits RowReader, ChangeReader {
  static MappingReader of(Mapping mapping, FieldValues values) {
    return mapping.layout().debezium()
        ? new ChangeReader(mapping, values)
        : new RowReader(mapping, values);
  }

  /**
   * Adds the record's events to a reading. Throws {@link BadInput} if none of the record can be
   * used.
   */
  void read(byte @Nullable [] recordKey, Reading reading);

  /** Says why the last record made no event. */
  String whySkipped();

  /** Returns the places that the settings name, and at which the last record had nothing. */
  List<String> absentSources();
}
