package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.attribution.Attributor;
import dev.credence.internal.attribution.ForgottenKeys;
import dev.credence.internal.decision.Decider;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.FiringAlert;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.Outputs;
import dev.credence.internal.publish.AlertScreen;
import dev.credence.internal.publish.Publisher;
import dev.credence.internal.storage.HeapTable;
import dev.credence.internal.storage.Table;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The service's stages run over a finite input, in memory. Alerts are checked after each event. */
public final class Analysis {
  private static final int BATCH = 1 << 16;

  private final long now;
  private final Outputs outputs;
  private final EventBatch eventBatch;
  private final Attributor attributor;
  private final ChangedKeys changedKeys;
  private final Publisher publisher;
  private final AlertScreen screen = new AlertScreen();
  private final boolean checksAlerts;
  private int unapplied;
  private long entry;

  /**
   * Starts with no evidence. Checking alerts rules out summing events in batches, so it is
   * optional.
   */
  public Analysis(Rules rules, boolean checkAlerts, Outputs outputs, long now) {
    this.now = now;
    this.outputs = outputs;
    Table keys = new HeapTable();
    eventBatch = new EventBatch(rules);
    attributor = new Attributor(rules, new HeapTable(), Long.MAX_VALUE, outputs::reject, now);
    changedKeys = new ChangedKeys(new KeyStore(rules, keys), new ForgottenKeys(rules, keys, now));
    PosteriorCache posteriorCache = new PosteriorCache(rules.publishGrid());
    publisher = new Publisher(posteriorCache, new Decider(rules, posteriorCache), keys, outputs);
    checksAlerts =
        checkAlerts && rules.models().stream().anyMatch(model -> !model.alerts().isEmpty());
  }

  /** Takes one observation, reward or forget. */
  public void add(Event event, EventSource source) {
    // A forget is applied alone, so that it overtakes nothing.
    boolean alone = event instanceof Forget;
    if (alone) {
      applyBatch();
    }
    eventBatch.add(event, source, now);
    if (++unapplied == BATCH || checksAlerts || alone) {
      applyBatch();
    }
  }

  private void applyBatch() {
    apply(eventBatch.changes());
    for (EventBatch.Run run : eventBatch.runs()) {
      apply(attributor.match(run.trialEvents(), now));
      attributor.forget(run.forgets(), now);
    }
    eventBatch.clear();
    unapplied = 0;
  }

  private void apply(List<Change> changes) {
    changedKeys.apply(changes, ++entry, now, Long.MAX_VALUE, outputs::reject);
    for (Change change : checksAlerts ? changes : List.<Change>of()) {
      KeyState state = changedKeys.current(change.key());
      ArmState arm = change instanceof Change.Delta delta ? state.arm(delta.arm()) : null;
      boolean mayChange = arm != null && screen.mayChange(state, arm);
      if (arm != null && !mayChange) {
        arm.firing().forEach(FiringAlert::restartRecovery);
      }
      publisher.checkAlerts(
          state,
          mayChange ? List.of(requireNonNull(arm)) : List.of(),
          state.size() == 0 ? now : state.clock());
    }
  }

  /** Reports unmatched rewards, expires by the newest event time, and publishes in key order. */
  public void finish() {
    applyBatch();
    attributor.expireAll();
    List<KeyState> states = new ArrayList<>(changedKeys.changed());
    states.sort(Comparator.comparing(state -> state.key()));
    long newest = states.stream().mapToLong(state -> state.clock()).max().orElse(0);
    for (KeyState state : states) {
      state.expiredAt(newest).forEach(state::delete);
      publisher.publish(state, now);
    }
  }
}
