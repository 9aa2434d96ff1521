package dev.credence.internal.storage;

/** Stored state that a later release wrote, and that this one would misread. */
public final class NewerFormat extends UnusableState {
  private static final String CURE = ": run the newer release that wrote it";

  NewerFormat(Format format, int version) {
    super(
        "the stored state has format version %d of %s, and this Credence reads up to version %d"
                .formatted(version, format, format.version)
            + CURE);
  }

  public NewerFormat(String unknown) {
    super("the stored state has " + unknown + " that this Credence does not know" + CURE);
  }
}
