package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads Debezium's changes to a table, so that the counts are always those of its rows: a new row
 * counts, a deleted one is retracted, and an update does both.
 */
final class ChangeReader implements MappingReader {
  /** Kafka Connect's JSON puts a change here, beside its schema. */
  static final String CONNECT_WRAPPER = "/payload";

  static final String BEFORE = "/before";
  static final String AFTER = "/after";
  private static final String OPERATION = "/op";
  static final List<String> SOURCES = List.of(OPERATION, BEFORE);
  private static final String CURE =
      "so what it counted cannot be taken back. In PostgreSQL, run ALTER TABLE ... REPLICA IDENTITY FULL; in MySQL, set binlog_row_image=FULL";

  private final FieldValues values;
  private final boolean retracts;
  private final RowReader before;
  private final RowReader after;
  private final int operation;
  private final int oldRow;

  ChangeReader(Mapping mapping, FieldValues values) {
    this.values = values;
    retracts = mapping.kind() == EventKind.OBSERVATIONS;
    before = new RowReader(mapping.inRow(BEFORE), values);
    after = new RowReader(mapping.inRow(AFTER), values);
    operation = values.sources.indexOf(OPERATION);
    oldRow = values.sources.indexOf(BEFORE);
  }

  /**
   * The record's key is the row's primary key, in a wrapping of its own, so it never stands in for
   * the key.
   */
  @Override
  public void read(byte @Nullable [] recordKey, Reading reading) {
    switch (values.text(operation)) {
      case "c", "r" -> after.read(null, reading);
      case "u" -> update(reading);
      case "d" -> retract(retracts ? counted(true) : List.of(), reading);
      case "m" -> {}
      case "t" ->
          throw new BadInput(
              Reason.BAD_FIELD,
              "the table was truncated, and its rows still count; forget their keys");
      default ->
          throw new BadInput(
              Reason.MISSING_FIELD,
              "this is not one of Debezium's changes, as it has no op of c, r, u or d. If the connector unwraps them, leave envelope out");
    }
  }

  private void update(Reading reading) {
    List<Event> old = retracts ? counted(false) : List.of();
    Reading changed = new Reading();
    try {
      after.read(null, changed);
    } catch (BadInput bad) {
      changed.events.clear();
      reading.fault = bad;
    }
    if (!old.equals(changed.events)) {
      retract(old, reading);
      reading.events.addAll(changed.events);
    }
  }

  /** Returns what the old row counted. */
  private List<Event> counted(boolean deleted) {
    // Unless it is told otherwise, PostgreSQL gives no old row for an update, and only its primary
    // key for a delete.
    if (values.kind(oldRow) != FieldValues.Kind.OBJECT || (deleted && before.lacksColumns())) {
      throw new BadInput(
          Reason.MISSING_FIELD, "the change lacks the row as it was before, or its key, " + CURE);
    }
    Reading old = new Reading();
    try {
      before.read(null, old);
    } catch (BadInput bad) {
      if (deleted) {
        throw new BadInput(
            bad.reason(),
            "in the deleted row, "
                + bad.getMessage()
                + ". Either it was rejected and never counted, or the change lacks some columns, "
                + CURE);
      }
      // The old row was rejected in its time, and this update may be what mends it.
      return List.of();
    }
    return old.events;
  }

  private static void retract(List<Event> old, Reading reading) {
    old.forEach(event -> reading.events.add(EventReader.retraction(event)));
  }

  @Override
  public String whySkipped() {
    return switch (values.text(operation)) {
      case "c", "r" -> after.whySkipped();
      case "u" -> "the update changes nothing that counts";
      case "d" -> "the deleted row did not count";
      default -> "the change is to no row";
    };
  }

  @Override
  public List<String> absentSources() {
    return switch (values.text(operation)) {
      case "c", "r", "u" -> after.absentSources();
      case "d" -> before.absentSources();
      default -> List.of();
    };
  }
}
