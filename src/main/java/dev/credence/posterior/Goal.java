package dev.credence.posterior;

/** Which way a rate is better. */
public enum Goal {
  /** Higher is better, as with clicks. */
  MAX,
  /** Lower is better, as with defects. */
  MIN
}
