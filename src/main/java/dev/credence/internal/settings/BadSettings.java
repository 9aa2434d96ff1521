package dev.credence.internal.settings;

/** Settings that cannot be used. The message says where, why and what to do. */
public final class BadSettings extends IllegalArgumentException {
  /** Creates one with a message for the user. */
  public BadSettings(String message) {
    super(message);
  }
}
