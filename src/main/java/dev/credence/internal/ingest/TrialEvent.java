package dev.credence.internal.ingest;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.output.Origin;
import dev.credence.internal.storage.NewerFormat;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event with a trial id, on its way to an attributor or kept there. */
public sealed interface TrialEvent {
  String id();

  long time();

  /** Writes all but the id, which a stored row has in its key. */
  void write(Packer out);

  /**
   * One trial. It has been counted as a failure unless {@code success}. {@link Change} explains its
   * read order.
   *
   * @param decided whether it is one of Credence's own decisions, of which a retry can make several
   *     with one id
   */
  record Trial(
      String id,
      long time,
      String key,
      String arm,
      long readOrder,
      boolean success,
      boolean decided)
      implements TrialEvent {
    private static final int KIND = 1;
    private static final int KIND_DECIDED = 2;

    public boolean hasArmOf(Trial other) {
      return key.equals(other.key) && arm.equals(other.arm);
    }

    public Trial succeeded() {
      return new Trial(id, time, key, arm, readOrder, true, decided);
    }

    public Observation toObservation() {
      return new Observation(
          key, ArmState.visible(arm), success ? 1 : 0, 1, id, Instant.ofEpochMilli(time));
    }

    @Override
    public void write(Packer out) {
      out.oneByte(decided ? KIND_DECIDED : KIND)
          .number(time)
          .text(key)
          .text(arm)
          .number(readOrder)
          .flag(success);
    }
  }

  /**
   * One reward, which has found a trial if {@code matched}.
   *
   * @param writtenAt the timestamp of its record
   * @param missedBy its time less that of the nearest trial outside the window, or 0 if it met none
   */
  record PendingReward(
      String id,
      long time,
      @Nullable String key,
      @Nullable String arm,
      Origin origin,
      boolean matched,
      long writtenAt,
      long missedBy)
      implements TrialEvent {
    private static final int KIND = 0;

    public PendingReward withMatch() {
      return new PendingReward(id, time, key, arm, origin, true, writtenAt, 0);
    }

    public PendingReward withMiss(long delay) {
      return missedBy != 0 && Math.abs(missedBy) <= Math.abs(delay)
          ? this
          : new PendingReward(id, time, key, arm, origin, matched, writtenAt, delay);
    }

    /** Returns true unless the reward's key or arm rules the trial out. */
    public boolean names(Trial trial) {
      return (key == null || key.equals(trial.key)) && (arm == null || arm.equals(trial.arm));
    }

    public Reward toReward() {
      return new Reward(id, key, arm, Instant.ofEpochMilli(time));
    }

    @Override
    public void write(Packer out) {
      origin.write(out.oneByte(KIND).number(time).text(key).text(arm));
      out.flag(matched).number(writtenAt).number(missedBy);
    }

    /** Version 1 ends after {@code matched}. */
    private static PendingReward read(String id, Unpacker in) {
      boolean whole = in.version() >= 2;
      return new PendingReward(
          id,
          in.number(),
          in.optionalText(),
          in.optionalText(),
          Origin.read(in),
          in.flag(),
          whole ? in.number() : 0,
          whole ? in.number() : 0);
    }
  }

  /** The retraction of a trial. It is kept, so that the same retraction counts once. */
  record Retracted(Trial trial) implements TrialEvent {
    private static final int KIND = 3;

    @Override
    public String id() {
      return trial.id;
    }

    @Override
    public long time() {
      return trial.time;
    }

    @Override
    public void write(Packer out) {
      trial.write(out.oneByte(KIND));
    }
  }

  static TrialEvent read(String id, Unpacker in) {
    int kind = in.oneByte();
    return switch (kind) {
      case Trial.KIND, Trial.KIND_DECIDED ->
          new Trial(
              id,
              in.number(),
              in.text(),
              in.text(),
              in.number(),
              in.flag(),
              kind == Trial.KIND_DECIDED);
      case Retracted.KIND -> new Retracted((Trial) read(id, in));
      case PendingReward.KIND -> PendingReward.read(id, in);
      default -> throw new NewerFormat("a kind of event with a trial id");
    };
  }
}
