package dev.credence.internal.input;

import static java.util.Objects.requireNonNull;

import dev.credence.message.BadInput;
import dev.credence.message.Counts;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes an event of the cells of a record, by one mapping. */
public final class EventReader {
  private static final int NONE = -1;

  private record Condition(int slot, Set<String> values) {}

  private final Mapping mapping;
  private final FieldValues values;
  private final List<Condition> conditions = new ArrayList<>();

  /** The slots that each field is read from. */
  private final Map<Field, int[]> slots = new EnumMap<>(Field.class);

  private final int[] trialsArm;
  private final ArmChangeReader armChange;

  public EventReader(Mapping mapping, FieldValues values) {
    this.mapping = mapping;
    this.values = values;
    armChange = new ArmChangeReader(mapping, values);
    trialsArm = mapping.trialsArm().stream().mapToInt(values.sources::indexOf).toArray();
    mapping
        .where()
        .forEach(
            (source, allowed) ->
                conditions.add(new Condition(values.sources.indexOf(source), allowed)));
    for (Field field : Field.values()) {
      slots.put(field, mapping.sources(field).stream().mapToInt(values.sources::indexOf).toArray());
    }
  }

  boolean selects() {
    for (int i = 0; i < conditions.size(); i++) {
      if (!conditions.get(i).values.contains(values.text(conditions.get(i).slot))) {
        return false;
      }
    }
    return true;
  }

  /** Throws {@link BadInput} if the cells make no event. */
  public Event read(byte @Nullable [] recordKey) {

    if (values.kind(FieldValues.BARE) != FieldValues.Kind.ABSENT
        && mapping.kind() != EventKind.OBSERVATIONS) {
      throw new BadInput(
          Reason.BAD_JSON,
          "the value must be a JSON object, but is "
              + BadInput.quote(values.text(FieldValues.BARE)));
    }
    return switch (mapping.kind()) {
      case OBSERVATIONS ->
          flag(Field.FORGET)
              ? new Forget(key(recordKey), forgottenArm())
              : isArmChange()
                  ? armChange.read(key(recordKey), required(Field.ARM), time())
                  : observation(key(recordKey));
      case REWARDS -> reward();
      case REQUESTS -> request(recordKey);
    };
  }

  /** An observation may have an object called "set" for purposes of its own. */
  private boolean isArmChange() {
    if (!armChange.isPresent()) {
      return false;
    }
    boolean counts = slot(Field.OUTCOME) != NONE || slot(Field.SUCCESSES) != NONE;
    if (counts && armChange.setsAnything()) {
      throw new BadInput(
          Reason.BAD_FIELD, "there is both set and an outcome; send them as two events");
    }
    return !counts
        && (armChange.setsAnything()
            || (mapping.outcome() == null && mapping.outcomes().find("") == null));
  }

  /** Returns the probability with which the record's arm was chosen, if that is mapped. */
  public OptionalDouble probability() {
    if (slotsOf(Field.PROBABILITY).length == 0) {
      return OptionalDouble.empty();
    }
    String text = required(Field.PROBABILITY);
    double probability =
        ArmChangeReader.decimal(
            "the probability",
            values.dialect == FieldValues.Dialect.JSON ? text : text.replace(',', '.'));
    if (!(probability >= 1e-100 && probability <= 1)) {
      throw new BadInput(
          Reason.BAD_FIELD,
          "the probability of an arm that was chosen must be above 0 and at most 1, but is "
              + BadInput.quote(text));
    }
    required(Field.ARM);
    return OptionalDouble.of(probability);
  }

  private Request request(byte @Nullable [] recordKey) {
    for (String other : values.otherNames) {
      for (Field field : mapping.kind().fields()) {
        if (mapping.goesByItsName(field) && slot(field) == NONE && field.isMisspeltAs(other)) {
          throw new BadInput(
              Reason.BAD_FIELD,
              "a request has no field %s; did you mean %s?"
                  .formatted(BadInput.quote(other), field.label()));
        }
      }
    }
    return new Request(
        key(recordKey),
        name(Field.ID),
        names(Field.ARMS),
        name(Field.STICKY_KEY),
        flag(Field.EXPLAIN),
        slot(Field.COUNT) == NONE ? null : (int) Math.min(Integer.MAX_VALUE, count(Field.COUNT)),
        names(Field.EXCLUDE));
  }

  private Reward reward() {
    int outcome = slot(Field.OUTCOME);
    if (outcome != NONE && !mapping.outcomes().read(values.text(outcome))) {
      throw new BadInput(
          Reason.BAD_OUTCOME,
          "a reward makes its trial a success, but this one's outcome is false; leave such rows out");
    }
    return new Reward(
        required(Field.TRIAL_ID),
        mapping.key() != null ? mapping.key() : name(Field.KEY),
        rewardedArm(),
        time());
  }

  private @Nullable String rewardedArm() {
    String arm = name(Field.ARM);
    boolean namedAsInTrials =
        arm == null
            && Arrays.stream(trialsArm)
                .allMatch(slot -> values.kind(slot) == FieldValues.Kind.SCALAR);
    return namedAsInTrials ? name(Field.ARM, trialsArm) : arm;
  }

  private Observation observation(String key) {
    long successes;
    long trials = 1;
    if (slot(Field.SUCCESSES) == NONE) {
      successes = outcome() ? 1 : 0;
    } else if (slot(Field.OUTCOME) == NONE) {
      successes = count(Field.SUCCESSES);
      trials = trials(successes);
    } else {
      throw new BadInput(
          Reason.BAD_FIELD, "there is both an outcome and successes; give one of them");
    }
    return new Observation(key, name(Field.ARM), successes, trials, name(Field.TRIAL_ID), time());
  }

  /** Reads the counts alone, as a row of totals may have no key. */
  public Counts counts() {
    long successes = count(Field.SUCCESSES);
    return new Counts((double) successes, (double) trials(successes));
  }

  private boolean outcome() {
    if (mapping.outcome() != null) {
      return mapping.outcome();
    }
    if (slot(Field.TRIALS) != NONE || slot(Field.FAILURES) != NONE) {
      throw missing(Field.SUCCESSES);
    }
    int[] sources = slotsOf(Field.OUTCOME);
    int slot =
        values.kind(FieldValues.BARE) != FieldValues.Kind.ABSENT || sources.length == 0
            ? FieldValues.BARE
            : sources[0];
    if (values.kind(slot) == FieldValues.Kind.ABSENT && mapping.outcomes().find("") == null) {
      throw missing(sources.length == 0 ? Field.SUCCESSES : Field.OUTCOME);
    }
    return mapping.outcomes().read(values.text(slot));
  }

  private long trials(long successes) {
    if (slot(Field.FAILURES) == NONE) {
      return count(Field.TRIALS);
    }
    long trials = successes + count(Field.FAILURES);
    if (slot(Field.TRIALS) != NONE && count(Field.TRIALS) != trials) {
      throw new BadInput(
          Reason.BAD_COUNT,
          "successes and failures add up to " + trials + ", but trials is " + count(Field.TRIALS));
    }
    return trials;
  }

  private String key(byte @Nullable [] recordKey) {
    String key = mapping.key() != null ? mapping.key() : name(Field.KEY);
    if (key != null) {
      return key;
    }
    // Where the key was mapped, the record's own key is something else, such as a user.
    if (recordKey == null || mapping.fields().containsKey(Field.KEY)) {
      throw missing(Field.KEY);
    }

    return Utf8.decode(recordKey, "the record's key");
  }

  /** A blank arm must not widen the deletion to the whole key. */
  private @Nullable String forgottenArm() {
    String arm = name(Field.ARM);
    return arm == null && slot(Field.ARM) != NONE ? "" : arm;
  }

  private @Nullable List<String> names(Field field) {
    int slot = slot(field);
    if (slot == NONE) {
      return null;
    }
    if (values.dialect != FieldValues.Dialect.JSON) {
      return Arrays.stream(values.text(slot).split(",", -1)).map(String::strip).toList();
    }
    if (values.kind(slot) != FieldValues.Kind.LIST) {
      throw new BadInput(Reason.BAD_FIELD, field.label() + " must be a list of names");
    }
    return values.list(slot);
  }

  private String required(Field field) {
    String name = name(field);
    if (name == null) {
      throw missing(field);
    }
    return name;
  }

  /** Returns a name with its parts joined, or null if it has none. */
  private @Nullable String name(Field field) {
    return name(field, slotsOf(field));
  }

  private @Nullable String name(Field field, int[] parts) {
    if (parts.length <= 1) {
      return parts.length == 0 ? null : scalar(field, parts[0]);
    }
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
              + BadInput.quote(values.sources.get(parts[texts.indexOf(null)])));
    }
    return texts.contains(null) ? null : String.join("/", texts);
  }

  private @Nullable String scalar(Field field, int slot) {
    return switch (values.kind(slot)) {
      case ABSENT, NULL -> null;
      case SCALAR -> values.text(slot).isEmpty() ? null : values.text(slot);
      case LIST, OBJECT, OTHER ->
          throw new BadInput(
              Reason.BAD_FIELD,
              field.label() + " must be text or a number, but is " + values.text(slot));
    };
  }

  private long count(Field field) {
    return WholeNumbers.read(field, required(field), values.dialect);
  }

  private @Nullable Instant time() {
    String text = name(Field.TIME);
    return text == null ? null : mapping.times().read(text);
  }

  private boolean flag(Field field) {
    String text = name(field);
    if (text == null) {
      return false;
    }
    Boolean flag = Outcomes.STANDARD.find(text);
    if (flag == null) {
      throw new BadInput(
          Reason.BAD_FIELD,
          field.label() + " must be true or false, but is " + BadInput.quote(text));
    }
    return flag;
  }

  /** Returns the slot of a field that has a value, or NONE. */
  private int slot(Field field) {
    int[] sources = slotsOf(field);
    FieldValues.Kind kind = sources.length == 0 ? FieldValues.Kind.ABSENT : values.kind(sources[0]);
    return kind == FieldValues.Kind.ABSENT || kind == FieldValues.Kind.NULL ? NONE : sources[0];
  }

  private int[] slotsOf(Field field) {
    return requireNonNull(slots.get(field));
  }

  private BadInput missing(Field field) {
    List<String> sources = mapping.fields().getOrDefault(field, List.of());
    return new BadInput(
        Reason.MISSING_FIELD,
        "there is no "
            + field.label()
            + (sources.isEmpty() ? "" : " in " + BadInput.quote(String.join(", ", sources))));
  }
}
