package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.attribution.Attributor;
import dev.credence.internal.attribution.ForgottenKeys;
import dev.credence.internal.decision.Decider;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.Outputs;
import dev.credence.internal.publish.Alerts;
import dev.credence.internal.publish.History;
import dev.credence.internal.publish.Publisher;
import dev.credence.internal.storage.HeapTable;
import dev.credence.internal.storage.Table;
import dev.credence.message.Alert;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The service's stages run over a finite input, in memory. */
public final class Analysis {
  private static final int BATCH = 1 << 16;

  private final long now;
  private final Outputs outputs;
  private final EventBatch eventBatch;
  private final Attributor attributor;
  private final ChangedKeys changedKeys;
  private final Publisher publisher;
  private final Alerts alerts;

  /** Rows that have no times have only their order, so alerts are judged after each of them. */
  private boolean judgesEachRow;

  private int unapplied;
  private long entry;

  /** Starts with no evidence. What is not wanted is not kept, which saves time and memory. */
  public Analysis(Rules rules, Detail detail, Outputs outputs, long now) {
    this.now = now;
    this.outputs = outputs;
    Table keys = new HeapTable();
    eventBatch = new EventBatch(rules, detail);
    attributor = new Attributor(rules, new HeapTable(), Long.MAX_VALUE, outputs::reject, now);

    changedKeys =
        new ChangedKeys(new KeyStore(rules, keys, detail), new ForgottenKeys(rules, keys, now));
    PosteriorCache posteriorCache = new PosteriorCache(rules.publishGrid());
    publisher = new Publisher(posteriorCache, new Decider(rules, posteriorCache), outputs);
    alerts = new Alerts(keys, alert -> outputs.alert(atItsEventTime(alert)));
    judgesEachRow =
        detail.unjudged() != null
            && rules.models().stream().anyMatch(model -> !model.alerts().isEmpty());
  }

  private static Alert atItsEventTime(Alert alert) {
    return new Alert(
        alert.key(),
        alert.arm(),
        alert.alert(),
        alert.state(),
        alert.probability(),
        requireNonNull(alert.eventTime()),
        alert.eventTime(),
        alert.successes(),
        alert.trials(),
        alert.mean(),
        alert.effective());
  }

  /** Takes one observation, reward or forget. */
  public void add(Event event, EventSource source) {
    if (event instanceof Forget forget) {
      // A forget is applied alone, so that it overtakes nothing.
      applyBatch();
      judge(changedKeys.current(forget.key()));
      eventBatch.add(event, source, now);
      applyBatch();
      alerts.tidy(changedKeys.current(forget.key()), now);
      return;
    }
    eventBatch.add(event, source, now);
    if (judgesEachRow
        && event instanceof Observation seen
        && seen.time() == null
        && seen.trialId() == null) {
      applyBatch();
      KeyState state = changedKeys.current(seen.key());
      ArmState arm = state.arm(ArmState.nameOf(seen.arm()));
      if (arm != null) {
        alerts.judge(state, arm, Long.MAX_VALUE, now);
      }
    } else {
      judgesEachRow = false;
      if (++unapplied == BATCH) {
        applyBatch();
      }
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
  }

  private void judge(KeyState state) {
    state.arms().forEach(arm -> alerts.judge(state, arm, Long.MAX_VALUE, now));
  }

  /** Ends the input, and publishes in key order. */
  public void publish() {
    finish().forEach(state -> publisher.publish(state, now));
  }

  /** Ends the input, and passes on every step in order of key, arm and time. */
  public void history(Consumer<HistoryStep> steps) {
    History history = new History();
    finish()
        .forEach(
            state ->
                history.of(state, HistoryQuery.of(state.key())).map(Supplier::get).forEach(steps));
  }

  /** Returns what the posterior of an arm that was published rests on. */
  public Belief belief(String key, @Nullable String arm) {
    return changedKeys.current(key).belief(ArmState.nameOf(arm));
  }

  /** Reports unmatched rewards, judges the alerts, and expires by the newest event time. */
  private List<KeyState> finish() {
    applyBatch();
    attributor.expireAll();
    List<KeyState> states = new ArrayList<>(changedKeys.changed());
    states.sort(Comparator.comparing(state -> state.key()));
    long newest = states.stream().mapToLong(state -> state.clock()).max().orElse(0);
    for (KeyState state : states) {
      judge(state);
      state.expiredAt(newest).forEach(state::delete);
      alerts.tidy(state, now);
    }
    return states;
  }
}
