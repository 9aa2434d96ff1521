package dev.credence.engine;

import org.jspecify.annotations.Nullable;

/**
 * Something that happens to a key's counts.
 *
 * <p>A trial with an id takes a longer road than a forget, and its reward comes later still. So
 * each is given a stamp, which rises in the order of reading, and a reward carries its trial's
 * stamp.
 */
sealed interface Change {
  /** The stamp of evidence that came by the direct road, and so is already in order. */
  long UNSTAMPED = 0;

  String key();

  /** Evidence for an arm, or for {@link ArmState#NO_ARM}. */
  record Delta(String key, String arm, long stamp, Evidence evidence) implements Change {}

  /** Deletes an arm or, with none, the whole key. */
  record Erase(String key, @Nullable String arm, long stamp) implements Change {}

  default void write(Packer out) {
    if (this instanceof Delta delta) {
      delta.evidence.write(out.flag(true).text(delta.key).text(delta.arm).number(delta.stamp));
    } else if (this instanceof Erase erase) {
      out.flag(false).text(erase.key).flag(erase.arm != null);
      out.text(erase.arm).number(erase.stamp);
    }
  }

  static Change read(Unpacker in) {
    if (in.flag()) {
      return new Delta(in.text(), in.text(), in.number(), Evidence.read(in));
    }
    String key = in.text();
    boolean oneArm = in.flag();
    String arm = in.text();
    return new Erase(key, oneArm ? arm : null, in.number());
  }
}
