package dev.credence.engine;

/** Stored state that a later release wrote, and that this one would misread. */
public final class NewerFormat extends IllegalStateException {
  NewerFormat(int version) {
    super(
        "the stored state has format version %d, and this Credence reads version %d: run the newer release that wrote it"
            .formatted(version, Packer.FORMAT_VERSION));
  }
}
