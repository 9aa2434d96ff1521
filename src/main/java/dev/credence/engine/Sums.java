package dev.credence.engine;

import dev.credence.model.Rules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds evidence up by key and arm. A delta joins the list when its first event comes, then grows.
 */
final class Sums {
  /** Most keys have no arms, so that case needs no second lookup. */
  private static final class KeySums {
    @Nullable Evidence armless;
    @Nullable Map<String, Evidence> byArm;
  }

  private final Rules rules;
  private final long stamp;
  private final List<Change> changes;
  private final Map<String, KeySums> open = new HashMap<>();

  /** Replaced whenever sums are closed, which makes every {@link Repeat} look its own up again. */
  private Object generation = new Object();

  Sums(Rules rules, long stamp, List<Change> changes) {
    this.rules = rules;
    this.stamp = stamp;
    this.changes = changes;
  }

  Evidence of(String key, String arm) {
    KeySums sums = open.get(key);
    if (sums == null) {
      sums = new KeySums();
      open.put(key, sums);
    }
    if (arm.isEmpty()) {
      if (sums.armless == null) {
        sums.armless = start(key, arm);
      }
      return sums.armless;
    }
    if (sums.byArm == null) {
      sums.byArm = new HashMap<>();
    }
    Evidence sum = sums.byArm.get(arm);
    if (sum == null) {
      sum = start(key, arm);
      sums.byArm.put(arm, sum);
    }
    return sum;
  }

  Evidence of(Repeat repeat) {
    Evidence sum = repeat.sum;
    if (sum == null || repeat.generation != generation) {
      sum = of(repeat.observation.key(), ArmState.nameOf(repeat.observation.arm()));
      repeat.sum = sum;
      repeat.generation = generation;
    }
    return sum;
  }

  /** Returns a new delta that nothing else will be added to. */
  Evidence start(String key, String arm) {
    Evidence evidence = new Evidence(rules.modelFor(key).memory());
    changes.add(new Change.Delta(key, arm, stamp, evidence));
    return evidence;
  }

  /** Makes the key's later events start new deltas, after whatever joins the list now. */
  void close(String key) {
    open.remove(key);
    generation = new Object();
  }

  void closeAll() {
    open.clear();
    generation = new Object();
  }
}
