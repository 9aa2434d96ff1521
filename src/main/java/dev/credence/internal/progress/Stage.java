package dev.credence.internal.progress;

/** The topology's stages, in the order in which data passes through them. */
public enum Stage {
  READ,
  ATTRIBUTE,
  UPDATE
}
