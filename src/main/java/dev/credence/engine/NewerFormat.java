package dev.credence.engine;

/** Stored state that a later release wrote, and that this one would misread. */
public final class NewerFormat extends IllegalStateException {
  NewerFormat(Format format, int version) {
    super(
        "the stored state has format version %d of %s, and this Credence reads up to version %d: run the newer release that wrote it"
            .formatted(version, format, format.version));
  }
}
