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

  /** The names of the alerts that are firing. */
  List<String> firing = List.of();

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
    return out.number(stamp).texts(firing);
  }

  static ArmState read(String name, Unpacker in, Memory memory, long clock) {
    ArmState arm = new ArmState(name, Evidence.read(in).under(memory, clock));
    arm.stamp = in.number();
    arm.firing = in.texts();
    arm.published = true;
    return arm;
  }
}
