package dev.credence.engine;

import dev.credence.message.Reward;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event with a trial id, on its way to the {@link Attributor} or kept there. */
sealed interface Sighting {
  String id();

  long time();

  /** One trial. It has been counted as a failure unless {@code success}. */
  record Trial(String id, long time, String key, String arm, long stamp, boolean success)
      implements Sighting {
    Trial succeeded() {
      return new Trial(id, time, key, arm, stamp, true);
    }
  }

  /**
   * One reward, which has found a trial if {@code matched}.
   *
   * @param writtenAt the timestamp of its record
   * @param missedBy its time less that of the nearest trial outside the window, or 0 if it met none
   */
  record Claim(
      String id,
      long time,
      @Nullable String key,
      @Nullable String arm,
      Origin origin,
      boolean matched,
      long writtenAt,
      long missedBy)
      implements Sighting {
    Claim withMatch() {
      return new Claim(id, time, key, arm, origin, true, writtenAt, 0);
    }

    Claim withMiss(long delay) {
      return missedBy != 0 && Math.abs(missedBy) <= Math.abs(delay)
          ? this
          : new Claim(id, time, key, arm, origin, matched, writtenAt, delay);
    }

    boolean names(Trial trial) {
      return (key == null || key.equals(trial.key)) && (arm == null || arm.equals(trial.arm));
    }

    Reward toReward() {
      return new Reward(id, key, arm, Instant.ofEpochMilli(time));
    }
  }

  /** Leaves out the id, which a stored row has in its key. */
  default void write(Packer out) {
    if (this instanceof Trial trial) {
      out.flag(true)
          .number(trial.time)
          .text(trial.key)
          .text(trial.arm)
          .number(trial.stamp)
          .flag(trial.success);
    } else if (this instanceof Claim claim) {
      claim.origin.write(out.flag(false).number(claim.time).text(claim.key).text(claim.arm));
      out.flag(claim.matched).number(claim.writtenAt).number(claim.missedBy);
    }
  }

  static Sighting read(String id, Unpacker in) {
    return in.flag()
        ? new Trial(id, in.number(), in.text(), in.text(), in.number(), in.flag())
        : new Claim(
            id,
            in.number(),
            in.optionalText(),
            in.optionalText(),
            Origin.read(in),
            in.flag(),
            in.version() < 2 ? 0 : in.number(),
            in.version() < 2 ? 0 : in.number());
  }
}
