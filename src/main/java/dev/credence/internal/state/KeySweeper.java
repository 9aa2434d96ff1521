package dev.credence.internal.state;

import dev.credence.internal.attribution.ForgottenKeys;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Visits the stored keys that no event touches, to publish them again after the settings have
 * changed and to expire them. It also clears out old records of forgetting. It works in small
 * steps.
 */
final class KeySweeper {
  private static final int PAGE = 64;
  private static final long NEVER = Long.MAX_VALUE;

  /** Takes what a sweep finds. */
  interface Findings {
    void outdated(KeyState state, long now);

    void expired(List<Change> deletions, long now);
  }

  private final Rules rules;
  private final Table table;
  private final KeyStore store;
  private final ChangedKeys changedKeys;
  private final ForgottenKeys forgotten;
  private final long keysPeriod;

  private boolean settingsChanged;
  private boolean recordIsStale;
  private long keysDue;

  private @Nullable String sweptTo;

  KeySweeper(Rules rules, Table table, ChangedKeys changedKeys, ForgottenKeys forgotten, long now) {
    this.rules = rules;
    this.table = table;
    this.store = new KeyStore(rules, table);
    this.changedKeys = changedKeys;
    this.forgotten = forgotten;
    keysPeriod =
        rules.models().stream()
            .map(Model::expireAfter)
            .filter(Objects::nonNull)
            .mapToLong(
                limit -> Math.clamp(limit.toMillis() / 10, 1000, Duration.ofHours(1).toMillis()))
            .min()
            .orElse(NEVER);

    byte[] swept = table.get(Section.SETTINGS.key());
    settingsChanged =
        swept == null
            || new Unpacker(Format.SETTINGS_FINGERPRINT, swept).number() != rules.fingerprint();
    recordIsStale = settingsChanged;
    keysDue = settingsChanged || keysPeriod != NEVER ? now : NEVER;
  }

  /**
   * Deletes the old settings' fingerprint before any key is stored under the new ones. If it
   * stayed, going back to the old settings half-way through a sweep would look like no change.
   */
  void beforeStoringKeys() {
    if (recordIsStale) {
      table.put(Section.SETTINGS.key(), null);
      recordIsStale = false;
    }
  }

  long nextDue() {
    return Math.min(keysDue, forgotten.nextSweep());
  }

  /** Does a little of what is due. Returns false if there is nothing that can be done now. */
  boolean step(long now, Progress progress, Findings findings) {
    // Nothing may expire until the input has been read up to the time at which that is judged.
    if (keysDue <= now && (keysPeriod == NEVER || progress.reached(keysDue))) {
      sweepKeys(now, findings);
      return true;
    }
    return forgotten.sweep(now, progress);
  }

  private void sweepKeys(long now, Findings findings) {
    List<String> keys = store.keys("", sweptTo, PAGE);
    for (String key : keys) {
      sweptTo = key;
      if (settingsChanged || rules.modelFor(key).expireAfter() != null) {
        KeyState state = changedKeys.current(key);
        List<ArmState> expired = state.expiredAt(keysDue);
        if (!expired.isEmpty()) {
          findings.expired(
              expired.stream()
                  .<Change>map(arm -> new Change.Deletion(key, arm.name(), Change.IN_ORDER))
                  .toList(),
              now);
        } else if (!changedKeys.isChanged(key)
            && state.arms().stream().anyMatch(arm -> arm.isChanged())) {
          findings.outdated(state, now);
          if (state.size() > PAGE) {
            return; // One such key is work enough for a step.
          }
        }
      }
    }
    if (keys.isEmpty()) {
      finishKeys(now);
    }
  }

  private void finishKeys(long now) {
    if (settingsChanged) {
      table.put(
          Section.SETTINGS.key(),
          Packer.of(Format.SETTINGS_FINGERPRINT).number(rules.fingerprint()).toBytes());
      settingsChanged = false;
      recordIsStale = false;
    }
    sweptTo = null;
    keysDue = keysPeriod == NEVER ? NEVER : now + keysPeriod;
  }
}
