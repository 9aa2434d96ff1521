package dev.credence.internal.input;

import static java.util.Objects.requireNonNull;

import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The values of one record at the sources that mappings read. It is refilled for each record. */
public final class FieldValues {
  /** What kind of value a slot holds. */
  public enum Kind {
    ABSENT,
    NULL,
    /** Text, or the spelling of a number or a boolean. */
    SCALAR,
    /** A list of scalars. */
    LIST,
    OBJECT,
    OTHER
  }

  /** Where the record came from, which decides how its numbers may be spelt. */
  public enum Dialect {
    JSON,
    COMMA_DELIMITER,
    OTHER_DELIMITER
  }

  /** The slot of a value that is a bare scalar and not an object. */
  static final int BARE = 0;

  public final List<String> sources;
  final Dialect dialect;

  /** The record's fields that no mapping reads. They are kept only where it may be a request. */
  public final List<String> otherNames = new ArrayList<>();

  public final boolean keepsOtherNames;
  private final Kind[] kinds;
  private final int[] fieldCounts;
  private final String[] texts;
  private final Map<Integer, List<String>> lists = new HashMap<>();

  /** The record in which each slot was last filled, so that clearing touches no slot. */
  private final long[] filledIn;

  private long record = 1;

  public FieldValues(List<Mapping> mappings, Dialect dialect) {
    Set<String> all = new LinkedHashSet<>(List.of(""));
    for (Mapping mapping : mappings) {
      all.addAll(mapping.where().keySet());
      all.addAll(mapping.trialsArm());
      ArmChangeReader.SETTINGS.forEach(setting -> all.addAll(mapping.sourcesInSet(setting)));
      mapping.kind().fields().forEach(field -> all.addAll(mapping.sources(field)));
    }
    this.dialect = dialect;
    keepsOtherNames = mappings.stream().anyMatch(mapping -> mapping.kind() == EventKind.REQUESTS);
    sources = List.copyOf(all);
    kinds = new Kind[sources.size()];
    fieldCounts = new int[sources.size()];
    texts = new String[sources.size()];
    filledIn = new long[sources.size()];
  }

  public void clear() {
    record++;
  }

  /** Returns how many fields the object in a slot has. */
  int fieldsIn(int slot) {
    return fieldCounts[slot];
  }

  void setFieldsIn(int slot, int fields) {
    fieldCounts[slot] = fields;
  }

  public void set(int slot, Kind kind, String text) {
    if (filledIn[slot] == record) {
      throw new BadInput(
          Reason.BAD_JSON, "the field " + BadInput.quote(sources.get(slot)) + " is given twice");
    }
    filledIn[slot] = record;
    kinds[slot] = kind;
    texts[slot] = text;
  }

  void setList(int slot, List<String> list) {
    set(slot, Kind.LIST, "[...]");
    lists.put(slot, list);
  }

  public Kind kind(int slot) {
    return filledIn[slot] == record ? kinds[slot] : Kind.ABSENT;
  }

  /** Returns the value as a message would show it; empty if it is absent. */
  String text(int slot) {
    return filledIn[slot] == record ? texts[slot] : "";
  }

  public boolean anyText(Predicate<String> test) {
    return IntStream.range(0, texts.length)
        .mapToObj(slot -> kind(slot) == Kind.LIST ? list(slot).toString() : text(slot))
        .anyMatch(test);
  }

  List<String> list(int slot) {
    return requireNonNull(lists.get(slot));
  }
}
