package dev.credence.internal.state;

import dev.credence.internal.attribution.ForgottenKeys;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.UnusableState;
import dev.credence.message.Reject;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies changes to keys, and holds the changed keys in the order in which they first changed. */
final class ChangedKeys {
  // These are rough sizes on the heap.
  private static final int KEY_BYTES = 200;
  private static final int ARM_BYTES = 200;
  private static final int WINDOWED_OR_ADAPTIVE_ARM_BYTES = 3000;

  private final KeyStore store;
  private final ForgottenKeys forgotten;
  private final Map<String, KeyState> changed = new LinkedHashMap<>();
  private long heapBytes;

  ChangedKeys(KeyStore store, ForgottenKeys forgotten) {
    this.store = store;
    this.forgotten = forgotten;
  }

  /** Applies a stored journal entry to every key whose stored copy does not include it already. */
  void replay(List<Change> changes, long entry, long now) {
    for (Change change : changes) {
      apply(change, entry, now, reportedBefore -> {});
    }
  }

  /**
   * Applies a new journal entry. Returns how many changes it took before the heap budget was
   * passed, which is at least one.
   */
  int apply(List<Change> changes, long entry, long now, long heapBudget, Consumer<Reject> rejects) {
    int taken = 0;
    while (taken < changes.size() && (taken == 0 || heapBytes <= heapBudget)) {
      if (!apply(changes.get(taken++), entry, now, rejects)) {
        throw new UnusableState(
            "the counts are ahead of their journal, so the changelog of the store of queues has lost its data. Restore it, or reset the application");
      }
    }
    return taken;
  }

  /** Returns false if the key's stored copy includes the entry. */
  private boolean apply(Change change, long entry, long now, Consumer<Reject> rejects) {
    if (change instanceof Change.Delta delta
        && forgotten.covers(delta.key(), delta.arm(), delta.readOrder())) {
      return true;
    }
    KeyState state = changed.get(change.key());
    if (state == null) {
      state = store.load(change.key());
      if (state.storedVersion() >= entry) {
        return false;
      }
      changed.put(state.key(), state);
    } else {
      heapBytes -= heapBytes(state);
    }
    state.changeBy(entry, now);
    new KeyUpdate(state, forgotten, rejects, now).apply(change);
    heapBytes += heapBytes(state);
    return true;
  }

  /** Returns a key with all changes so far. */
  KeyState current(String key) {
    KeyState state = changed.get(key);
    return state != null ? state : store.load(key);
  }

  long stamp(String key) {
    KeyState state = changed.get(key);
    return state != null ? state.stamp() : store.stamp(key);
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
    if (changed.remove(state.key()) != null) {
      heapBytes -= heapBytes(state);
    }
  }

  long heapBytes() {
    return heapBytes;
  }

  private static long heapBytes(KeyState state) {
    Memory memory = state.model().memory();
    boolean large =
        memory instanceof Memory.Window
            || (memory instanceof Memory.Adaptive && state.storedVersion() > 0);
    // A timeline's buffer is up to twice as large as what it holds.
    return KEY_BYTES
        + state.key().length()
        + (long) state.size() * (large ? WINDOWED_OR_ADAPTIVE_ARM_BYTES : ARM_BYTES)
        + 2L * state.timelineBytes();
  }
}
