package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.Place;
import dev.credence.internal.spelling.Outcomes;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields of the record that is being read, by one mapping, as names, counts, times and flags.
 * Each method throws {@link BadInput} for a value of the wrong kind.
 */
final class MappedFields {
  final FieldValues values;
  private final Mapping mapping;

  /** The slots that each field is read from, by its ordinal. */
  private final int[][] slots;

  MappedFields(Mapping mapping, FieldValues values) {
    this.mapping = mapping;
    this.values = values;
    slots =
        Arrays.stream(Field.values())
            .map(field -> slotsOf(mapping.sources(field)))
            .toArray(int[][]::new);
  }

  int slotOf(String source) {
    return values.sources.indexOf(mapping.layout().locate(source));
  }

  int[] slotsOf(List<String> sources) {
    return sources.stream().mapToInt(this::slotOf).toArray();
  }

  @SuppressWarnings(
      "EnumOrdinal") // An EnumMap checks each key's class, several times for each event.
  int[] slotsOf(Field field) {
    return slots[field.ordinal()];
  }

  /** Returns the bits of some fields' slots. */
  long bitsOf(Field... fields) {
    return Arrays.stream(fields)
        .flatMapToInt(field -> Arrays.stream(slotsOf(field)))
        .mapToLong(FieldValues::bitOf)
        .reduce(0, (one, other) -> one | other);
  }

  /** Returns true if a field has a value other than null. */
  boolean has(Field field) {
    int[] own = slotsOf(field);
    return own.length > 0 && values.hasValue(own[0]);
  }

  /** Returns a field's value as a message would show it. */
  String text(Field field) {
    return values.text(slotsOf(field)[0]);
  }

  String required(Field field) {
    String name = name(field);
    if (name == null) {
      throw missing(field);
    }
    return name;
  }

  /** Returns a name with its parts joined, or null if it has none. */
  @Nullable String name(Field field) {
    return name(field, slotsOf(field));
  }

  @Nullable String name(Field field, int[] parts) {
    return parts.length > 1
        ? joined(field, parts)
        : parts.length == 0 ? null : scalar(field, parts[0]);
  }

  private @Nullable String joined(Field field, int[] parts) {
    List<@Nullable String> texts = new ArrayList<>();
    for (int part : parts) {
      texts.add(scalar(field, part));
    }
    if (texts.contains(null) && texts.stream().anyMatch(Objects::nonNull)) {
      throw new BadInput(
          Reason.MISSING_FIELD,
          "the "
              + field.label()
              + " lacks its part "
              + BadInput.quote(
                  values.sources.get(parts[texts.indexOf(null)]).replace(Place.EACH_ITEM, "/*")));
    }
    return texts.contains(null) ? null : String.join(field == Field.TIME ? " " : "/", texts);
  }

  private @Nullable String scalar(Field field, int slot) {
    String text = values.string(slot);
    if (text == null) {
      text =
          switch (values.kind(slot)) {
            case ABSENT, NULL -> "";
            case SCALAR -> values.text(slot);
            case LIST, OBJECT ->
                throw new BadInput(
                    Reason.BAD_FIELD,
                    field.label() + " must be text or a number, but is " + values.text(slot));
          };
    }
    return text.isEmpty() ? null : text;
  }

  @Nullable List<String> names(Field field) {
    if (!has(field)) {
      return null;
    }
    if (values.dialect != FieldValues.Dialect.JSON) {
      return Arrays.stream(text(field).split(",", -1)).map(String::strip).toList();
    }
    int list = slotsOf(field)[0];
    int item = slotsOf(mapping.sourcesIn(field, Place.EACH_ITEM))[0];
    List<String> names = new ArrayList<>();
    for (int i = 0; values.kind(list) == FieldValues.Kind.LIST && i < values.size(list); i++) {
      values.enter(list, i);
      if (values.kind(item) == FieldValues.Kind.SCALAR) {
        names.add(values.text(item));
      }
    }
    if (values.kind(list) != FieldValues.Kind.LIST || names.size() < values.size(list)) {
      throw new BadInput(Reason.BAD_FIELD, field.label() + " must be a list of names");
    }
    return names.isEmpty() && values.isOmitted(list) ? null : names;
  }

  long count(Field field) {
    if (mapping.numbers().blankIsZero() && name(field) == null && field == Field.SUCCESSES) {
      return 0;
    }
    return mapping.numbers().read(field.label(), required(field), values.dialect);
  }

  @Nullable Instant time() {
    int[] parts = slotsOf(Field.TIME);
    if (parts.length == 1) {
      Long number = values.whole(parts[0]);
      if (number != null) {
        return mapping.times().read(number);
      }
      Instant stated = values.time(parts[0]);
      // In Protobuf, a time that was never set reads as zero.
      if (stated != null || values.isOmitted(parts[0])) {
        return stated == null ? null : mapping.times().read(stated);
      }
    }
    String text = name(Field.TIME);
    return text == null ? null : mapping.times().read(text);
  }

  boolean flag(Field field) {
    String text = name(field);
    Boolean flag = text == null ? Boolean.FALSE : Outcomes.STANDARD.find(text);
    if (flag == null) {
      throw new BadInput(
          Reason.BAD_FIELD,
          field.label() + " must be true or false, but is " + BadInput.quote(text(field)));
    }
    return flag;
  }

  BadInput missing(Field field) {
    List<String> sources = mapping.fields().getOrDefault(field, List.of());
    return new BadInput(
        Reason.MISSING_FIELD,
        "there is no "
            + field.label()
            + (sources.isEmpty() ? "" : " in " + BadInput.quote(String.join(", ", sources))));
  }
}
