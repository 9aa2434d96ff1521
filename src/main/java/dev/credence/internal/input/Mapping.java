package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.Place;
import dev.credence.internal.spelling.Outcomes;
import dev.credence.internal.spelling.Times;
import dev.credence.internal.spelling.WholeNumbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the fields of a record become an event. A source is a field's name, or a JSON Pointer.
 *
 * @param where sources that must each have one of the listed values, or the record is skipped
 * @param fields the sources of fields that do not go by their own name; none switches a field off
 * @param key the key of every record, if it is a constant
 * @param outcome the outcome of every record, if it is a constant
 * @param trialsArm for rewards, where their trials have the arm; a reward that has a value there,
 *     and none in its own arm field, is narrowed by it
 */
public record Mapping(
    EventKind kind,
    Map<String, Set<String>> where,
    Map<Field, List<String>> fields,
    @Nullable String key,
    @Nullable Boolean outcome,
    Outcomes outcomes,
    Times times,
    WholeNumbers numbers,
    Layout layout,
    List<String> trialsArm) {
  private static final Set<Field> COUNTS =
      EnumSet.of(Field.SUCCESSES, Field.TRIALS, Field.FAILURES);

  /** Refuses a field that the kind does not have, or that is given in two ways. */
  public Mapping {
    for (Field field : fields.keySet()) {
      if (!kind.fields().contains(field) && !fields.get(field).isEmpty()) {
        throw new IllegalArgumentException(
            kind.name().toLowerCase(Locale.ROOT) + " have no " + field.label());
      }
    }
    if (key != null && fields.containsKey(Field.KEY)) {
      throw new IllegalArgumentException("the key is given both as a constant and as a field");
    }
    if (outcome != null && (fields.containsKey(Field.OUTCOME) || kind != EventKind.OBSERVATIONS)) {
      throw new IllegalArgumentException(
          "a constant outcome is for observations that have no outcome field");
    }
    if ((outcome != null || fields.containsKey(Field.OUTCOME))
        && !Collections.disjoint(fields.keySet(), COUNTS)) {
      throw new IllegalArgumentException("give either an outcome or counts, not both");
    }
  }

  /** Returns the mapping of Credence's own topics, where every field goes by its name. */
  public static Mapping standard(EventKind kind) {
    return new Mapping(
        kind,
        Map.of(),
        Map.of(),
        null,
        null,
        Outcomes.STANDARD,
        Times.STANDARD,
        WholeNumbers.STANDARD,
        Layout.PLAIN,
        List.of());
  }

  /** Returns a copy for rewards whose trials have their arm in these sources. */
  public Mapping withTrialsArm(List<String> sources) {
    return new Mapping(
        kind, where, fields, key, outcome, outcomes, times, numbers, layout, sources);
  }

  /** Returns a copy that reads the row at a pointer in one of Debezium's changes. */
  Mapping inRow(String pointer) {
    return new Mapping(
        kind,
        where,
        fields,
        key,
        outcome,
        outcomes,
        times.forDebezium(),
        numbers,
        layout.inRow(pointer),
        trialsArm);
  }

  /** Returns the slots that some mappings read. */
  public static FieldValues slotsFor(List<Mapping> mappings, FieldValues.Dialect dialect) {
    FieldValues values =
        new FieldValues(
            mappings.stream().flatMap(Mapping::located).toList(),
            dialect,
            mappings.stream().anyMatch(mapping -> mapping.kind == EventKind.REQUESTS));
    mappings.stream()
        .filter(mapping -> mapping.layout.debezium())
        .flatMap(Mapping::located)
        .filter(source -> !source.startsWith(FieldValues.HEADER))
        .distinct()
        .forEach(source -> values.alsoWithin(ChangeReader.CONNECT_WRAPPER, source));
    return values;
  }

  /** Returns every place in a record that this reads. */
  private Stream<String> located() {
    if (layout.debezium()) {
      return Stream.of(
              ChangeReader.SOURCES.stream(),
              inRow(ChangeReader.BEFORE).located(),
              inRow(ChangeReader.AFTER).located())
          .flatMap(sources -> sources);
    }
    List<String> all = new ArrayList<>(where.keySet());
    all.addAll(trialsArm);
    Optional.ofNullable(layout.each()).ifPresent(all::add);
    kind.fields().forEach(field -> all.addAll(sources(field)));
    ArmChangeReader.SETTINGS.forEach(setting -> all.addAll(sourcesIn(Field.SET, "/" + setting)));
    Stream.of(Field.ARMS, Field.EXCLUDE)
        .forEach(list -> all.addAll(sourcesIn(list, Place.EACH_ITEM)));
    return all.stream().map(layout::locate);
  }

  /** Returns where a field is read from. A default gives way to whatever was set in its place. */
  public List<String> sources(Field field) {
    boolean outcomeIsSet = outcome != null || fields.containsKey(Field.OUTCOME);
    boolean displaced =
        switch (field) {
          case KEY -> key != null;
          case OUTCOME -> outcome != null || !Collections.disjoint(fields.keySet(), COUNTS);
          case SUCCESSES -> outcomeIsSet;
          case TRIALS -> outcomeIsSet || fields.containsKey(Field.FAILURES);
          case FAILURES -> outcomeIsSet || fields.containsKey(Field.TRIALS);
          // Only a log that is being evaluated has this.
          case PROBABILITY -> true;
          default -> false;
        };
    return fields.getOrDefault(
        field, displaced || !kind.fields().contains(field) ? List.of() : List.of(field.label()));
  }

  /** Returns the sources that lie one step inside a field. */
  List<String> sourcesIn(Field field, String step) {
    return sources(field).stream()
        .map(source -> (Layout.isInItem(source) ? source : Place.pointer(source)) + step)
        .toList();
  }

  /** Returns true if a field is read from its own name, because nothing else was set for it. */
  boolean goesByItsName(Field field) {
    return !fields.containsKey(field) && !sources(field).isEmpty();
  }
}
