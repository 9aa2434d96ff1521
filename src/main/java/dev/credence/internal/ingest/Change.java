package dev.credence.internal.ingest;

import dev.credence.internal.evidence.ArmSettings;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Evidence;
import dev.credence.internal.storage.NewerFormat;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that happens to a key's counts.
 *
 * <p>A trial with an id passes through an attributor and a forget does not, so the forget can reach
 * the key before a trial that was read earlier. The shard's {@code ForgetFence} puts that right.
 * The first release compared read orders instead, which were the reader's clock in microseconds,
 * and the trials and shuffle records that it left still have them.
 */
public sealed interface Change {
  /** The read order of a change that nothing can overtake, or that has passed the fence. */
  long IN_ORDER = 0;

  /** The read order of a forget that every attributor will confirm. */
  long FENCED = 1;

  String key();

  void write(Packer out);

  /** A reward that came this long after its trial. */
  record Delay(long trialTime, long millis) {}

  /**
   * Evidence for an arm, or for {@link ArmState#NO_ARM}, from one step of event time.
   *
   * @param delays absent unless the trials have ids; then one for each success that came as a
   *     reward
   */
  record Delta(
      String key, String arm, long readOrder, Evidence evidence, @Nullable List<Delay> delays)
      implements Change {
    private static final int KIND = 1;
    private static final int KIND_WITH_IDS = 2;

    @Override
    public void write(Packer out) {
      evidence.write(
          out.oneByte(delays == null ? KIND : KIND_WITH_IDS).text(key).text(arm).number(readOrder));
      if (delays != null) {
        out.list(
            delays,
            (delay, to) -> to.number(evidence.newest() - delay.trialTime).number(delay.millis));
      }
    }

    private static Delta read(Unpacker in, boolean withIds) {
      Delta plain = new Delta(in.text(), in.text(), in.number(), Evidence.read(in), null);
      return !withIds
          ? plain
          : new Delta(
              plain.key,
              plain.arm,
              plain.readOrder,
              plain.evidence,
              in.list(
                  delay -> new Delay(plain.evidence.newest() - delay.number(), delay.number())));
    }
  }

  /** Deletes an arm or, with none, the whole key. */
  record Deletion(String key, @Nullable String arm, long readOrder) implements Change {
    private static final int KIND = 0;

    // The flag tells the arm that has no name from the lack of an arm.
    @Override
    public void write(Packer out) {
      out.oneByte(KIND).text(key).flag(arm != null).text(arm).number(readOrder);
    }

    private static Deletion read(Unpacker in) {
      String key = in.text();
      boolean oneArm = in.flag();
      String arm = in.text();
      return new Deletion(key, oneArm ? arm : null, in.number());
    }
  }

  /** Adds or changes an arm. */
  record Setting(String key, String arm, ArmSettings settings) implements Change {
    private static final int KIND = 3;

    @Override
    public void write(Packer out) {
      settings.write(out.oneByte(KIND).text(key).text(arm));
    }
  }

  static Change read(Unpacker in) {
    return switch (in.oneByte()) {
      case Delta.KIND -> Delta.read(in, false);
      case Delta.KIND_WITH_IDS -> Delta.read(in, true);
      case Setting.KIND -> new Setting(in.text(), in.text(), ArmSettings.read(in));
      case Deletion.KIND -> Deletion.read(in);
      default -> throw new NewerFormat("a kind of change");
    };
  }
}
