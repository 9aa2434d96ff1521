package dev.credence.message;

import static java.util.Objects.requireNonNull;

/**
 * Takes back an earlier observation with the same key, arm, counts and time. With a trial id it
 * takes back that trial, and frees the id.
 */
public record Retraction(Observation observation) implements Event {
  /** Checks that there is an observation. */
  public Retraction {
    requireNonNull(observation);
  }
}
