package dev.credence.message;

import java.util.Locale;

/** Why an input could not be used. */
public enum Reason {
  /** The value is absent, is not JSON, has more after it, or repeats a field. */
  BAD_JSON,
  /** The value does not fit its Avro or Protobuf schema, or that schema is unknown. */
  BAD_RECORD,
  /** The bytes are not UTF-8 text. */
  BAD_ENCODING,
  /** A field that is needed is absent. */
  MISSING_FIELD,
  /** A field has the wrong type, or contradicts another. */
  BAD_FIELD,
  /** The outcome is neither true nor false. */
  BAD_OUTCOME,
  /** A count is negative, fractional or too large, or the counts disagree. */
  BAD_COUNT,
  /** The time cannot be read. */
  BAD_TIME,
  /** Something is past its limit of size. */
  TOO_LARGE,
  /** The key would have more arms than the limit. */
  TOO_MANY_ARMS,
  /** A request has nothing to choose among. */
  NO_CHOICES,
  /** A reward found no trial within the attribution window. */
  UNMATCHED_REWARD,
  /** Records were deleted from an input, as by its retention, before they were read. */
  LOST_INPUT;

  /** Returns the stable code that rejects carry, such as {@code bad-json}. */
  public String code() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
