package dev.credence.internal.evidence;

import dev.credence.internal.model.ArmTerms;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.ArmChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What events have set for an arm, over its model's settings. For each thing the newest wins, in
 * any order of arrival.
 */
public record ArmSettings(Setting paused, Setting payoff, Setting share) {
  public static final ArmSettings NONE =
      new ArmSettings(Setting.UNSET, Setting.UNSET, Setting.UNSET);

  /**
   * A value with the time at which it was set. A pause is 1, and a share that is freed is not a
   * number.
   */
  record Setting(double value, long time) {
    static final Setting UNSET = new Setting(0, -1);

    static Setting of(@Nullable Double value, long time) {
      return value == null ? UNSET : new Setting(value, time);
    }

    boolean isSet() {
      return time >= 0;
    }

    /**
     * A time that is still ahead came from a fast clock, and must not shut out every change until
     * then.
     */
    Setting then(Setting arrived, long now) {
      return arrived.isSet() && (arrived.time >= time || time > now) ? arrived : this;
    }

    static Setting read(Unpacker in) {
      return new Setting(in.real(), in.signed());
    }
  }

  public static ArmSettings of(ArmChange change, long time) {
    Boolean paused = change.paused();
    return new ArmSettings(
        paused == null ? Setting.UNSET : new Setting(paused ? 1 : 0, time),
        Setting.of(change.payoff(), time),
        change.freesShare() ? new Setting(Double.NaN, time) : Setting.of(change.share(), time));
  }

  public ArmChange toChange(String key, String arm) {
    ArmTerms terms = over(ArmTerms.USUAL);
    return new ArmChange(
        key,
        arm,
        paused.isSet() ? terms.paused() : null,
        payoff.isSet() ? terms.payoff() : null,
        terms.share(),
        share.isSet() && terms.share() == null,
        null);
  }

  public ArmSettings then(ArmSettings arrived, long now) {
    return new ArmSettings(
        paused.then(arrived.paused, now),
        payoff.then(arrived.payoff, now),
        share.then(arrived.share, now));
  }

  public ArmTerms over(ArmTerms model) {
    Double fixed =
        !share.isSet()
            ? model.share()
            : Double.isNaN(share.value) ? null : Double.valueOf(share.value);
    return new ArmTerms(payoff.isSet() ? payoff.value : model.payoff(), fixed, paused.value == 1);
  }

  public void write(Packer out) {
    List.of(paused, payoff, share).forEach(setting -> out.real(setting.value).signed(setting.time));
  }

  public static ArmSettings read(Unpacker in) {
    return new ArmSettings(Setting.read(in), Setting.read(in), Setting.read(in));
  }
}
