package dev.credence.posterior;

import java.util.Locale;

/** Which way a rate is better. */
public enum Goal {
  /** Higher is better, as with clicks. */
  MAX,
  /** Lower is better, as with defects. */
  MIN;

  /** Returns the word for this in the settings and in JSON. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
