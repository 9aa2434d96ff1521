package dev.credence.internal.input;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.spelling.Outcomes;
import dev.credence.message.ArmChange;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the object in which an event sets an arm's settings. */
final class ArmChangeReader {
  static final List<String> SETTINGS = List.of("paused", "payoff", "share");

  private final FieldValues values;
  private final int object;
  private final Map<String, Integer> slots = new HashMap<>();

  ArmChangeReader(Mapping mapping, MappedFields fields) {
    values = fields.values;
    object = Arrays.stream(fields.slotsOf(Field.SET)).findFirst().orElse(FieldValues.BARE);
    SETTINGS.forEach(setting ->
        mapping
            .sourcesIn(Field.SET, "/" + setting)
            .forEach(source -> slots.put(setting, fields.slotOf(source))));
  }

  /**
   * Returns true if the record has such an object. A plain value under that name belongs to someone
   * else.
   */
  boolean isPresent() {
    return values.kind(object) == FieldValues.Kind.OBJECT;
  }

  /** Returns true if the object has any of an arm's settings. */
  boolean setsAnything() {
    return SETTINGS.stream().anyMatch(this::has);
  }

  ArmChange read(String key, String arm, @Nullable Instant time) {
    if (SETTINGS.stream().filter(this::has).count() < values.size(object)) {
      throw new BadInput(Reason.BAD_FIELD, "set has a field that is not paused, payoff or share");
    }
    Boolean paused = has("paused") ? Outcomes.STANDARD.find(text("paused")) : null;
    if (has("paused") && paused == null) {
      throw new BadInput(
          Reason.BAD_FIELD,
          "paused must be true or false, but is " + BadInput.quote(text("paused")));
    }
    boolean freesShare = values.kind(slot("share")) == FieldValues.Kind.NULL;
    return new ArmChange(
        key, arm, paused, number("payoff"), freesShare ? null : number("share"), freesShare, time);
  }

  private @Nullable Double number(String setting) {
    return has(setting) ? decimal(setting, text(setting)) : null;
  }

  static double decimal(String name, String text) {
    try {
      return new BigDecimal(text.length() > 400 ? "" : text).doubleValue();
    } catch (NumberFormatException e) {
      throw new BadInput(
          Reason.BAD_FIELD, name + " must be a number, but is " + BadInput.quote(text));
    }
  }

  private boolean has(String setting) {
    // Protobuf leaves out a zero, which cannot be told from a setting that was not meant.
    return values.kind(slot(setting)) != FieldValues.Kind.ABSENT
        && (setting.equals("paused") || !values.isOmitted(slot(setting)));
  }

  private String text(String setting) {
    return values.text(slot(setting));
  }

  private int slot(String setting) {
    return requireNonNull(slots.get(setting));
  }
}
