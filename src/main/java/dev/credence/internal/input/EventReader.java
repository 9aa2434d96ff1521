package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.RecordText;
import dev.credence.message.BadInput;
import dev.credence.message.Counts;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Request;
import dev.credence.message.Retraction;
import dev.credence.message.Reward;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Makes an event of the fields of a record, by one mapping. */
public final class EventReader {
  private final Mapping mapping;
  private final FieldValues values;
  private final MappedFields fields;
  private final int[] trialsArm;
  private final ArmChangeReader armChange;

  /** The slots whose values can make an observation anything but one trial. */
  private final long unusual;

  /** The slots of the names that a trial may have besides its key. */
  private final long furtherNames;

  public EventReader(Mapping mapping, FieldValues values) {
    this.mapping = mapping;
    this.values = values;
    fields = new MappedFields(mapping, values);
    armChange = new ArmChangeReader(mapping, fields);
    trialsArm = fields.slotsOf(mapping.trialsArm());
    unusual =
        fields.bitsOf(
            Field.FORGET, Field.SET, Field.RETRACT, Field.SUCCESSES, Field.TRIALS, Field.FAILURES);
    furtherNames = fields.bitsOf(Field.ARM, Field.TRIAL_ID);
  }

  /** Throws {@link BadInput} if the fields make no event. */
  public Event read(byte @Nullable [] recordKey) {
    if (mapping.kind() == EventKind.OBSERVATIONS && !values.mayHoldAny(unusual)) {
      return observation(key(recordKey), outcome() ? 1 : 0, 1);
    }
    if (mapping.kind() != EventKind.OBSERVATIONS && values.hasValue(FieldValues.BARE)) {
      throw new BadInput(
          Reason.BAD_JSON,
          "the value must be a JSON object, but is "
              + BadInput.quote(values.text(FieldValues.BARE)));
    }
    Event event =
        switch (mapping.kind()) {
          case OBSERVATIONS ->
              fields.flag(Field.FORGET)
                  ? new Forget(key(recordKey), forgottenArm())
                  : isArmChange()
                      ? armChange.read(key(recordKey), fields.required(Field.ARM), fields.time())
                      : observation(key(recordKey));
          case REWARDS -> reward();
          case REQUESTS -> request(recordKey);
        };
    return fields.flag(Field.RETRACT) ? retraction(event) : event;
  }

  static Retraction retraction(Event event) {
    if (event instanceof Observation seen) {
      return seen.retracted();
    }
    throw new BadInput(
        Reason.BAD_FIELD,
        "only an observation can be retracted; to take a reward back, retract its trial");
  }

  /** An observation may have an object called "set" for purposes of its own. */
  private boolean isArmChange() {
    if (!armChange.isPresent()) {
      return false;
    }
    boolean counts = fields.has(Field.OUTCOME) || fields.has(Field.SUCCESSES);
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
    if (fields.slotsOf(Field.PROBABILITY).length == 0) {
      return OptionalDouble.empty();
    }
    String text = fields.required(Field.PROBABILITY);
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
    fields.required(Field.ARM);
    return OptionalDouble.of(probability);
  }

  private Request request(byte @Nullable [] recordKey) {
    for (String other : values.otherNames) {
      for (Field field : mapping.kind().fields()) {
        if (mapping.goesByItsName(field) && !fields.has(field) && field.isMisspeltAs(other)) {
          throw new BadInput(
              Reason.BAD_FIELD,
              "a request has no field %s; did you mean %s?"
                  .formatted(BadInput.quote(other), field.label()));
        }
      }
    }
    boolean hasCount = fields.has(Field.COUNT) && !values.isOmitted(fields.slotsOf(Field.COUNT)[0]);
    return new Request(
        key(recordKey),
        fields.name(Field.ID),
        fields.names(Field.ARMS),
        fields.name(Field.STICKY_KEY),
        fields.flag(Field.EXPLAIN),
        hasCount ? (int) Math.min(Integer.MAX_VALUE, fields.count(Field.COUNT)) : null,
        fields.names(Field.EXCLUDE));
  }

  private Reward reward() {
    if (fields.has(Field.OUTCOME) && !mapping.outcomes().read(fields.text(Field.OUTCOME))) {
      throw new BadInput(
          Reason.BAD_OUTCOME,
          "a reward makes its trial a success, but this one's outcome is false; leave such rows out");
    }
    return new Reward(
        fields.required(Field.TRIAL_ID),
        mapping.key() != null ? mapping.key() : fields.name(Field.KEY),
        rewardedArm(),
        fields.time());
  }

  private @Nullable String rewardedArm() {
    String arm = fields.name(Field.ARM);
    boolean namedAsInTrials =
        arm == null
            && Arrays.stream(trialsArm)
                .allMatch(slot -> values.kind(slot) == FieldValues.Kind.SCALAR);
    return namedAsInTrials ? fields.name(Field.ARM, trialsArm) : arm;
  }

  private Observation observation(String key) {
    long successes;
    long trials = 1;
    if (!fields.has(Field.SUCCESSES) && !(mapping.numbers().blankIsZero() && hasOtherCounts())) {
      successes = outcome() ? 1 : 0;
    } else if (!fields.has(Field.OUTCOME)) {
      successes = fields.count(Field.SUCCESSES);
      trials = trials(successes);
    } else {
      throw new BadInput(
          Reason.BAD_FIELD, "there is both an outcome and successes; give one of them");
    }
    return observation(key, successes, trials);
  }

  private Observation observation(String key, long successes, long trials) {
    boolean isNamed = values.mayHoldAny(furtherNames);
    return new Observation(
        key,
        isNamed ? fields.name(Field.ARM) : null,
        successes,
        trials,
        isNamed ? fields.name(Field.TRIAL_ID) : null,
        fields.time());
  }

  private boolean hasOtherCounts() {
    return fields.has(Field.TRIALS) || fields.has(Field.FAILURES);
  }

  /** Reads the counts alone, as a row of totals may have no key. */
  public Counts counts() {
    long successes = fields.count(Field.SUCCESSES);
    return new Counts((double) successes, (double) trials(successes));
  }

  /** Returns true if a table's row has no outcome yet. */
  boolean isUndecided() {
    int[] outcome = fields.slotsOf(Field.OUTCOME);
    return outcome.length > 0
        && values.isNull(outcome[0])
        && mapping.outcomes().find(values.text(outcome[0])) == null;
  }

  private boolean outcome() {
    if (mapping.outcome() != null) {
      return mapping.outcome();
    }
    if (values.mayHoldAny(unusual) && hasOtherCounts()) {
      throw fields.missing(Field.SUCCESSES);
    }
    int[] sources = fields.slotsOf(Field.OUTCOME);
    int slot =
        values.hasValue(FieldValues.BARE) || sources.length == 0 ? FieldValues.BARE : sources[0];
    if (!values.hasValue(slot)
        && values.kind(slot) == FieldValues.Kind.ABSENT
        && mapping.outcomes().find("") == null) {
      throw fields.missing(sources.length == 0 ? Field.SUCCESSES : Field.OUTCOME);
    }
    return mapping.outcomes().read(values.text(slot));
  }

  private long trials(long successes) {
    if (!fields.has(Field.FAILURES) && fields.slotsOf(Field.TRIALS).length > 0) {
      return fields.count(Field.TRIALS);
    }
    long trials = successes + fields.count(Field.FAILURES);
    if (fields.has(Field.TRIALS) && fields.count(Field.TRIALS) != trials) {
      throw new BadInput(
          Reason.BAD_COUNT,
          "successes and failures add up to "
              + trials
              + ", but trials is "
              + fields.count(Field.TRIALS));
    }
    return trials;
  }

  private String key(byte @Nullable [] recordKey) {
    String key = mapping.key() != null ? mapping.key() : fields.name(Field.KEY);
    if (key != null) {
      return key;
    }
    // Where the key was mapped, the record's own key is something else, such as a user.
    if (recordKey == null || !mapping.fields().getOrDefault(Field.KEY, List.of()).isEmpty()) {
      throw fields.missing(Field.KEY);
    }
    return RecordText.of(recordKey, "the record's key");
  }

  /** A blank arm must not widen the deletion to the whole key. */
  private @Nullable String forgottenArm() {
    String arm = fields.name(Field.ARM);
    return arm == null && fields.has(Field.ARM) && !values.isOmitted(fields.slotsOf(Field.ARM)[0])
        ? ""
        : arm;
  }
}
