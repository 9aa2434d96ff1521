package dev.credence.engine;

import dev.credence.model.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is kept for one arm of a key. */
final class ArmState {
  /** The name under which a key keeps the observations that have no arm. */
  static final String NO_ARM = "";

  final String name;
  final Evidence evidence;

  /** The latest stamp of any trial counted here. */
  long stamp;

  List<FiringAlert> firing = List.of();

  boolean published;
  boolean changed;

  ArmState(String name, Evidence evidence) {
    this.name = name;
    this.evidence = evidence;
  }

  /** Returns an arm's name as users see it. */
  static @Nullable String visible(String name) {
    return name.isEmpty() ? null : name;
  }

  /** Returns the name under which an arm, or the lack of one, is kept. */
  static String nameOf(@Nullable String visible) {
    return visible == null ? NO_ARM : visible;
  }

  Packer write(Packer out) {
    evidence.write(out);
    out.number(stamp).number(firing.size());
    firing.forEach(alert -> out.text(alert.name));
    firing.forEach(alert -> alert.writeRecovery(out));
    return out;
  }

  @Nullable FiringAlert firing(String alertName) {
    for (FiringAlert alert : firing) {
      if (alert.name.equals(alertName)) {
        return alert;
      }
    }
    return null;
  }

  static ArmState read(String name, Unpacker in, Memory memory, long clock) {
    ArmState arm = new ArmState(name, Evidence.read(in).under(memory, clock));
    arm.stamp = in.number();
    List<String> firing = in.texts();
    if (!firing.isEmpty()) {
      arm.firing = firing.stream().map(alert -> new FiringAlert(alert, arm.evidence)).toList();
      // The first release stored only the names, so a recovery then starts at the stored counts.
      if (in.hasMore()) {
        arm.firing.forEach(alert -> alert.readRecovery(in));
      }
    }
    arm.published = true;
    return arm;
  }
}
