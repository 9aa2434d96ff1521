package dev.credence.internal.input;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.fields.FieldValues;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes an event of a record that a mapping's {@code where} selects, or one of each such item of
 * its list.
 */
final class RowReader implements MappingReader {
  private record Condition(String source, int slot, Set<String> values) {}

  private final Mapping mapping;
  private final FieldValues values;
  private final EventReader reader;
  private final Condition[] onRecord;
  private final Condition[] onItem;
  private final int list;

  /** A table's row has a null where its outcome is not known yet. */
  private final boolean isTableRow;

  RowReader(Mapping mapping, FieldValues values) {
    this.mapping = mapping;
    this.values = values;
    reader = new EventReader(mapping, values);
    isTableRow = !mapping.layout().row().isEmpty();
    String each = mapping.layout().each();
    list = each == null ? -1 : slotOf(each);
    onRecord = conditions(false);
    onItem = conditions(true);
  }

  private int slotOf(String source) {
    return values.sources.indexOf(mapping.layout().locate(source));
  }

  private Condition[] conditions(boolean inItem) {
    return mapping.where().entrySet().stream()
        .filter(entry -> Layout.isInItem(entry.getKey()) == inItem)
        .map(entry -> new Condition(entry.getKey(), slotOf(entry.getKey()), entry.getValue()))
        .toArray(Condition[]::new);
  }

  @Override
  public void read(byte @Nullable [] recordKey, Reading reading) {
    if (firstUnmet(onRecord) != null) {
      return;
    }
    if (list < 0) {
      add(recordKey, reading);
      return;
    }
    if (values.kind(list) != FieldValues.Kind.LIST && values.kind(list) != FieldValues.Kind.NULL) {
      throw new BadInput(
          values.hasValue(list) ? Reason.BAD_FIELD : Reason.MISSING_FIELD,
          "there is no list in " + BadInput.quote(requireNonNull(mapping.layout().each())));
    }
    for (int item = 0; item < values.size(list); item++) {
      values.enter(list, item);
      if (firstUnmet(onItem) == null) {
        add(recordKey, reading);
      }
    }
  }

  private void add(byte @Nullable [] recordKey, Reading reading) {
    if (!isTableRow || !reader.isUndecided()) {
      reading.events.add(reader.read(recordKey));
    }
  }

  private @Nullable Condition firstUnmet(Condition[] conditions) {
    for (Condition condition : conditions) {
      if (!condition.values.contains(values.text(condition.slot))) {
        return condition;
      }
    }
    return null;
  }

  /**
   * Returns true if a mapped name is null or empty, or the time is 0. A database gives those for
   * the columns that it leaves out of a change.
   */
  boolean lacksColumns() {
    return Stream.of(Field.KEY, Field.TRIAL_ID)
            .anyMatch(field ->
                anyColumn(field, slot -> !values.hasValue(slot) || values.text(slot).isEmpty()))
        || anyColumn(
            Field.TIME,
            slot ->
                values.text(slot).equals("0") || values.text(slot).startsWith("1970-01-01T00:00"));
  }

  private boolean anyColumn(Field field, IntPredicate test) {
    return mapping.fields().getOrDefault(field, List.of()).stream()
        .filter(source -> !Layout.isInItem(source))
        .mapToInt(this::slotOf)
        .anyMatch(test);
  }

  @Override
  public String whySkipped() {
    Condition unmet = firstUnmet(onRecord);
    if (unmet == null && list >= 0 && values.size(list) == 0) {
      return "the list in " + BadInput.quote(requireNonNull(mapping.layout().each())) + " is empty";
    }
    unmet = unmet != null ? unmet : firstUnmet(onItem);
    if (unmet == null) {
      return "the row has no outcome yet";
    }
    return "where wants %s to be %s, but it is %s"
        .formatted(
            BadInput.quote(unmet.source),
            unmet.values.stream().sorted().map(BadInput::quote).collect(Collectors.joining(" or ")),
            values.kind(unmet.slot) == FieldValues.Kind.ABSENT
                ? "absent"
                : BadInput.quote(values.text(unmet.slot)));
  }

  @Override
  public List<String> absentSources() {
    Stream<String> named =
        Stream.concat(
            mapping.where().keySet().stream(), Stream.ofNullable(mapping.layout().each()));
    // Where the record is not selected, its lack of the other fields is no fault.
    Stream<String> read =
        firstUnmet(onRecord) != null
            ? Stream.empty()
            : Stream.concat(
                mapping.fields().values().stream().flatMap(List::stream),
                Stream.of(Field.KEY, Field.OUTCOME)
                    .flatMap(field -> mapping.sources(field).stream()));
    return Stream.concat(named, read)
        .filter(source ->
            values.kind(slotOf(source)) == FieldValues.Kind.ABSENT
                && (!Layout.isInItem(source) || values.size(list) > 0))
        .map(mapping.layout()::locate)
        .distinct()
        .toList();
  }
}
