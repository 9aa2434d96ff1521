package dev.credence.internal.evidence;

import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is kept for one arm of a key. */
public final class ArmState {
  /** The name under which a key keeps the observations that have no arm. */
  public static final String NO_ARM = "";

  private final String name;
  private final Evidence evidence;

  private List<FiringAlert> firing = List.of();
  private boolean published;
  private boolean changed;

  public ArmState(String name, Evidence evidence) {
    this.name = name;
    this.evidence = evidence;
  }

  /** Returns an arm's name as users see it. */
  public static @Nullable String visible(String name) {
    return name.isEmpty() ? null : name;
  }

  /** Returns the name under which an arm, or the lack of one, is kept. */
  public static String nameOf(@Nullable String visible) {
    return visible == null ? NO_ARM : visible;
  }

  public String name() {
    return name;
  }

  public Evidence evidence() {
    return evidence;
  }

  /** Returns true if the arm is owed a snapshot. */
  public boolean isChanged() {
    return changed;
  }

  void markChanged() {
    changed = true;
  }

  void count(Evidence delta, long clock) {
    if (!firing.isEmpty()) {
      Counts arrived = delta.under(evidence.memory(), delta.newest()).weightAt(clock);
      firing.forEach(alert -> alert.count(arrived));
    }
    evidence.merge(delta);

    changed = true;
  }

  /** Returns true if readers of the outputs have seen the arm, and so must be told when it goes. */
  boolean isKnownToReaders() {
    return published || !firing.isEmpty();
  }

  public List<FiringAlert> firing() {
    return firing;
  }

  /** Returns the alert with this name, if it is firing. */
  public @Nullable FiringAlert firing(String alertName) {
    for (FiringAlert alert : firing) {
      if (alert.name().equals(alertName)) {
        return alert;
      }
    }
    return null;
  }

  public void fire(String alertName) {
    firing = Stream.concat(firing.stream(), Stream.of(new FiringAlert(alertName))).toList();
  }

  public void resolve(String alertName) {
    firing = firing.stream().filter(alert -> !alert.name().equals(alertName)).toList();
  }

  /** Writes the arm, which must be the last thing in its row. */
  public Packer write(Packer out) {
    evidence.write(out);
    // The first release kept a read order here, which is no longer needed.
    out.number(0).number(firing.size());
    firing.forEach(alert -> out.text(alert.name()));
    firing.forEach(alert -> alert.writeRecovery(out));
    return out;
  }

  /** Reads an arm, and carries its evidence over to the memory that its key has today. */
  static ArmState read(String name, Unpacker in, Memory memory, long clock) {
    ArmState arm = new ArmState(name, Evidence.read(in).under(memory, clock));
    in.number();
    in.texts().forEach(arm::fire);
    // The first release stored only the alerts' names, so their recoveries start now.
    if (in.hasMore()) {
      arm.firing.forEach(alert -> alert.readRecovery(in));
    }
    arm.published = true;
    return arm;
  }
}
