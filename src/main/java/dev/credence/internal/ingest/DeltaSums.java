package dev.credence.internal.ingest;

import dev.credence.internal.evidence.Evidence;
import dev.credence.internal.model.Rules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds evidence up by key and arm. A delta joins the list when its first event comes, then grows.
 */
public final class DeltaSums {
  /** Most keys have no arms, so that case needs no second lookup. */
  private static final class KeySums {
    @Nullable Evidence armless;
    @Nullable Map<String, Evidence> byArm;
  }

  private final Rules rules;
  private final long readOrder;
  private final List<Change> changes;
  private final Map<String, KeySums> open = new HashMap<>();

  public DeltaSums(Rules rules, long readOrder, List<Change> changes) {
    this.rules = rules;
    this.readOrder = readOrder;
    this.changes = changes;
  }

  public Evidence of(String key, String arm) {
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

  /** Returns a new delta that nothing else will be added to. */
  Evidence start(String key, String arm) {
    Evidence evidence = new Evidence(rules.modelFor(key).memory());
    changes.add(new Change.Delta(key, arm, readOrder, evidence));
    return evidence;
  }

  /** Makes the key's later events start new deltas, after whatever joins the list now. */
  void close(String key) {
    open.remove(key);
  }

  void closeAll() {
    open.clear();
  }
}
