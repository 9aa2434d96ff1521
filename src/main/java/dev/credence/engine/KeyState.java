package dev.credence.engine;

import static java.util.Objects.requireNonNull;

import dev.credence.message.Counts;
import dev.credence.model.Model;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key with all its arms, as it is while being changed or read. */
final class KeyState {
  /** Brings together the keys that have no arms and the same counts. */
  static final Comparator<KeyState> BY_COUNTS =
      Comparator.comparingLong(
          state ->
              state.armless == null
                  ? 0
                  : state.armless.evidence.trials() << 20 ^ state.armless.evidence.successes());

  final String key;
  final Model model;

  /** The time of the newest observation, by which all arms age. */
  long clock;

  /** The number of the last journal entry that is included. */
  long version;

  /** The same for the stored copy, or 0 if there is none. */
  long storedVersion;

  long publishedAt;
  boolean weightsPublished;

  /** Whether the stored copy was published under other settings. */
  boolean modelChanged;

  /** When, and by which journal entry, this was first changed since it was last published. */
  long changedAt;

  long changedBy;

  /** Published arms that were forgotten, and are owed tombstones. */
  List<ArmState> erased = List.of();

  // Millions of keys can be waiting to be published, and most have no arms: they get no map.
  private @Nullable ArmState armless;
  private @Nullable NavigableMap<String, ArmState> named;

  KeyState(String key, Model model) {
    this.key = key;
    this.model = model;
  }

  @Nullable ArmState arm(String name) {
    if (name.isEmpty()) {
      return armless;
    }
    return named == null ? null : named.get(name);
  }

  /** Returns the arms that have names, in name order. */
  Collection<ArmState> namedArms() {
    return named == null ? List.of() : named.values();
  }

  /** Returns a list of every arm, with the one that has no name first. */
  List<ArmState> arms() {
    List<ArmState> arms = new ArrayList<>(namedArms());
    if (armless != null) {
      arms.add(0, armless);
    }
    return arms;
  }

  int size() {
    return namedArms().size() + (armless == null ? 0 : 1);
  }

  void add(ArmState arm) {
    if (arm.name.isEmpty()) {
      armless = arm;
    } else {
      if (named == null) {
        named = new TreeMap<>();
      }
      named.put(arm.name, arm);
    }
  }

  void erase(ArmState arm) {
    if (arm.name.isEmpty()) {
      armless = null;
    } else {
      requireNonNull(named).remove(arm.name);
    }
    if (arm.published || !arm.firing.isEmpty()) {
      erased = Stream.concat(erased.stream(), Stream.of(arm)).toList();
    }
    if (size() == 0) {
      clock = 0;
    }
  }

  /** Returns the counts in use of an arm, which has none if it was never seen. */
  Counts inUse(String name) {
    ArmState arm = arm(name);
    return arm == null ? Counts.NONE : arm.evidence.inUse(clock);
  }

  /** Returns the counts in use of all the arms together. */
  Counts inUse() {
    return arms().stream().map(arm -> arm.evidence.inUse(clock)).reduce(Counts.NONE, Counts::plus);
  }

  /** Returns the arms whose last observation is more than the model's limit before {@code time}. */
  List<ArmState> expiredAt(long time) {
    Duration limit = model.expireAfter();
    return limit == null
        ? List.of()
        : arms().stream().filter(arm -> arm.evidence.newest() + limit.toMillis() <= time).toList();
  }
}
