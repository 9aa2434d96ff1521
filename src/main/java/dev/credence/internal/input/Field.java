package dev.credence.internal.input;

import dev.credence.internal.spelling.Spelling;

/** The parts of an event that an input's fields can supply. */
public enum Field {
  KEY("key"),
  ARM("arm"),
  OUTCOME("outcome"),
  SUCCESSES("successes"),
  TRIALS("trials"),
  FAILURES("failures"),
  TRIAL_ID("trialId"),
  TIME("time"),
  RETRACT("retract"),
  SET("set"),
  PROBABILITY("probability"),
  FORGET("forget"),
  ID("id"),
  ARMS("arms"),
  STICKY_KEY("stickyKey"),
  EXPLAIN("explain"),
  COUNT("count"),
  EXCLUDE("exclude");

  private final String label;

  Field(String label) {
    this.label = label;
  }

  /** Returns the name in JSON and in the settings. */
  public String label() {
    return label;
  }

  /**
   * Returns true if several fields may be joined to make this one: a name with "/", and a time with
   * a space.
   */
  public boolean canBeJoined() {
    return this == TIME
        || this == KEY
        || this == ARM
        || this == TRIAL_ID
        || this == ID
        || this == STICKY_KEY;
  }

  /**
   * Returns true if a name is plainly meant as this field, as {@code sticky_key} or {@code arm} is.
   */
  boolean isMisspeltAs(String name) {
    String own = Spelling.simplify(label);
    String other = Spelling.simplify(name);
    return other.equals(own)
        || other.equals(own + "s")
        || own.equals(other + "s")
        || (this == STICKY_KEY && other.startsWith("sticky"))
        // Among short names, one letter makes another word: "uid" is not "id", nor "country"
        // "count".
        || (own.length() > 5
            && Spelling.differingLetters(own, other) <= 2
            && other.startsWith(own.substring(0, 2)));
  }
}
