package dev.credence.internal.evidence;

import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.NewerFormat;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;
import org.jspecify.annotations.Nullable;

/** Evidence that fades with event time. */
abstract sealed class FadingCounts permits HalfLifeCounts, WindowCounts {
  private static final int NONE = 0;
  static final int HALF_LIFE = 1;
  static final int WINDOW = 2;

  static @Nullable FadingCounts under(Memory memory) {
    return switch (memory) {
      case Memory.HalfLife halfLife -> new HalfLifeCounts(halfLife.period().toMillis());
      case Memory.Window window -> new WindowCounts(window.length().toMillis());
      default -> null;
    };
  }

  abstract Memory memory();

  /** Returns the number that marks this class in a stored row. */
  abstract int storedKind();

  abstract void add(double successes, double trials, long time);

  /** Takes evidence of the same memory. */
  abstract void addAll(FadingCounts other);

  /** Returns what is left at a time no earlier than any that was added. */
  abstract Counts at(long clock);

  /** Makes what was added at a later time as old as this one. */
  abstract void moveBackTo(long time);

  abstract void writeFields(Packer out);

  static void write(@Nullable FadingCounts fading, Packer out) {
    if (fading == null) {
      out.oneByte(NONE);
    } else {
      fading.writeFields(out.oneByte(fading.storedKind()));
    }
  }

  static @Nullable FadingCounts read(Unpacker in) {
    return switch (in.oneByte()) {
      case HALF_LIFE -> HalfLifeCounts.readFields(in);
      case WINDOW -> WindowCounts.readFields(in);
      case NONE -> null;
      default -> throw new NewerFormat("a kind of memory");
    };
  }
}
