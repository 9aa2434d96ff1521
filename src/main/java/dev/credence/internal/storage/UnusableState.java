package dev.credence.internal.storage;

/** Stored state that this process cannot go on from. Trying again does not help. */
public class UnusableState extends IllegalStateException {
  public UnusableState(String message) {
    super(message);
  }
}
