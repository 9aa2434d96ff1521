package dev.credence.format;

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
  FORGET("forget"),
  ID("id"),
  ARMS("arms"),
  STICKY_KEY("stickyKey"),
  EXPLAIN("explain");

  private final String label;

  Field(String label) {
    this.label = label;
  }

  /** Returns the name in JSON and in the settings. */
  public String label() {
    return label;
  }

  /** Returns true if several fields may be joined with "/" to make this one. */
  public boolean isName() {
    return this == KEY || this == ARM || this == TRIAL_ID || this == ID || this == STICKY_KEY;
  }
}
