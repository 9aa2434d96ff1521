package dev.credence.internal.input;

import java.util.EnumSet;
import java.util.Set;

/** What the records of an input are. */
public enum EventKind {
  OBSERVATIONS,
  REWARDS,
  REQUESTS;

  /** Returns the fields that this kind reads. */
  public Set<Field> fields() {
    return switch (this) {
      case OBSERVATIONS -> EnumSet.range(Field.KEY, Field.FORGET);
      case REWARDS ->
          EnumSet.of(
              Field.TRIAL_ID, Field.KEY, Field.ARM, Field.TIME, Field.OUTCOME, Field.RETRACT);
      case REQUESTS ->
          EnumSet.of(
              Field.KEY,
              Field.ID,
              Field.ARMS,
              Field.STICKY_KEY,
              Field.EXPLAIN,
              Field.COUNT,
              Field.EXCLUDE);
    };
  }
}
