package dev.credence.message;

/** An input that cannot be used. The message names the cause. */
public final class BadInput extends IllegalArgumentException {
  private static final int QUOTED_CHARS = 80;

  private final Reason reason;

  /** Creates one with a message for the user. */
  public BadInput(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns the kind of fault. */
  public Reason reason() {
    return reason;
  }

  /** Quotes a user's text for a message, cutting it if it is long. */
  public static String quote(String text) {
    return '"'
        + (text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text)
        + '"';
  }
}
