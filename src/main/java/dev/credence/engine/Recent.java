package dev.credence.engine;

import dev.credence.message.Counts;
import dev.credence.model.Memory;
import org.jspecify.annotations.Nullable;

/** Evidence that fades with event time. */
abstract sealed class Recent permits Decayed, Bucketed {
  private static final int NONE = 0;
  private static final int DECAYED = 1;
  private static final int BUCKETED = 2;

  static @Nullable Recent under(Memory memory) {
    if (memory instanceof Memory.HalfLife halfLife) {
      return new Decayed(halfLife.period().toMillis());
    }
    return memory instanceof Memory.Window window ? new Bucketed(window.length().toMillis()) : null;
  }

  abstract Memory memory();

  abstract void add(double successes, double trials, long time);

  /** Takes evidence of the same memory. */
  abstract void addAll(Recent other);

  /** Returns what is left at a time no earlier than any that was added. */
  abstract Counts at(long clock);

  abstract void writeFields(Packer out);

  static void write(@Nullable Recent recent, Packer out) {
    if (recent == null) {
      out.oneByte(NONE);
    } else {
      recent.writeFields(out.oneByte(recent instanceof Decayed ? DECAYED : BUCKETED));
    }
  }

  static @Nullable Recent read(Unpacker in) {
    return switch (in.oneByte()) {
      case DECAYED -> Decayed.readFields(in);
      case BUCKETED -> Bucketed.readFields(in);
      default -> null;
    };
  }
}
