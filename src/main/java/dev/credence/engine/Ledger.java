package dev.credence.engine;

import dev.credence.message.Limits;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.model.Memory;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies changes to keys, and holds the changed keys in the order in which they first changed. */
final class Ledger {
  // Rough sizes on the heap.
  private static final int KEY_BYTES = 200;
  private static final int ARM_BYTES = 120;
  private static final int WINDOWED_ARM_BYTES = 3000;

  private final KeyStore store;
  private final Forgotten forgotten;
  private final Map<String, KeyState> changed = new LinkedHashMap<>();
  private long heapBytes;

  Ledger(KeyStore store, Forgotten forgotten) {
    this.store = store;
    this.forgotten = forgotten;
  }

  /**
   * Applies a journal entry to every key whose stored copy does not include it already. Returns how
   * many changes it took before the heap budget was passed, which is at least one.
   */
  int apply(
      List<Change> changes, long entry, long now, long heapBudget, Consumer<Refusal> refusals) {
    int taken = 0;
    while (taken < changes.size() && (taken == 0 || heapBytes <= heapBudget)) {
      apply(changes.get(taken++), entry, now, refusals);
    }
    return taken;
  }

  private void apply(Change change, long entry, long now, Consumer<Refusal> refusals) {
    if (change instanceof Change.Delta delta
        && forgotten.covers(delta.key(), delta.arm(), delta.stamp())) {
      return;
    }
    KeyState state = changed.get(change.key());
    if (state == null) {
      state = store.load(change.key());
      if (state.storedVersion >= entry) {
        return;
      }
      state.changedAt = now;
      state.changedBy = entry;
      changed.put(state.key, state);
    } else {
      heapBytes -= heapBytes(state);
    }
    state.version = entry;
    if (change instanceof Change.Delta delta) {
      merge(state, delta, refusals);
    } else {
      erase(state, (Change.Erase) change, now);
    }
    heapBytes += heapBytes(state);
  }

  private static void merge(KeyState state, Change.Delta delta, Consumer<Refusal> refusals) {
    ArmState arm = state.arm(delta.arm());
    if (arm == null) {
      if (delta.evidence().trials() == 0 && delta.evidence().successes() > 0) {
        return; // Rewards for trials that were refused.
      }
      if (!delta.arm().isEmpty() && state.namedArms().size() >= Limits.ARMS) {
        refusals.accept(
            refusal(
                Reason.TOO_MANY_ARMS,
                "the key already has the limit of " + Limits.ARMS + " arms",
                delta));
        return;
      }
      arm = new ArmState(delta.arm(), new Evidence(state.model.memory()));
      state.add(arm);
    }
    if (arm.evidence.trials() + delta.evidence().trials() > Limits.TRIALS) {
      refusals.accept(
          refusal(Reason.BAD_COUNT, "the total would pass the limit of 2^53 trials", delta));
      return;
    }
    arm.evidence.merge(delta.evidence());
    arm.stamp = Math.max(arm.stamp, delta.stamp());
    arm.changed = true;
    state.clock = Math.max(state.clock, delta.evidence().newest());
  }

  private static Refusal refusal(Reason reason, String message, Change.Delta delta) {
    long trials = delta.evidence().trials();
    long successes = Math.min(trials, delta.evidence().successes());
    return new Refusal(
        reason,
        message,
        null,
        new Observation(delta.key(), ArmState.visible(delta.arm()), successes, trials, null, null));
  }

  private void erase(KeyState state, Change.Erase erase, long now) {
    // A trial that was read later but got here first is deleted too, so its reward must not count.
    long stamp = erase.stamp();
    for (ArmState arm : state.arms()) {
      if (erase.arm() == null || erase.arm().equals(arm.name)) {
        stamp = Math.max(stamp, arm.stamp);
        state.erase(arm);
      }
    }
    if (stamp != Change.UNSTAMPED) {
      forgotten.mark(new Forgetting(state.key, erase.arm(), stamp, 0), now);
    }
  }

  /** Returns a key with all changes so far. */
  KeyState current(String key) {
    KeyState state = changed.get(key);
    return state != null ? state : store.load(key);
  }

  long version(String key) {
    KeyState state = changed.get(key);
    return state != null ? state.version : store.version(key);
  }

  boolean isChanged(String key) {
    return changed.containsKey(key);
  }

  Collection<KeyState> changed() {
    return changed.values();
  }

  @Nullable KeyState oldest() {
    return changed.isEmpty() ? null : changed.values().iterator().next();
  }

  /** Stores a key that has been published, and lets go of it. */
  void settle(KeyState state) {
    store.save(state);
    if (changed.remove(state.key) != null) {
      heapBytes -= heapBytes(state);
    }
  }

  long heapBytes() {
    return heapBytes;
  }

  private static long heapBytes(KeyState state) {
    long armBytes = state.model.memory() instanceof Memory.Window ? WINDOWED_ARM_BYTES : ARM_BYTES;
    return KEY_BYTES + state.key.length() + state.size() * armBytes;
  }
}
