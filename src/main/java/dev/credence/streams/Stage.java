package dev.credence.streams;

/** The topology's stages, in the order in which data passes through them. */
enum Stage {
  READ,
  ATTRIBUTE,
  UPDATE
}
