package dev.credence.internal.state;

import dev.credence.internal.attribution.Attributor;
import dev.credence.internal.attribution.ForgottenKeys;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.learning.DelayCounts;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.pooling.Observer;
import dev.credence.internal.publish.Alerts;
import dev.credence.internal.storage.HeapTable;
import dev.credence.internal.storage.Table;
import dev.credence.message.Alert;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Reject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The service's stages up to the keys and their alerts, over a finite input and in memory. */
final class HeapStages {
  private static final int BATCH = 1 << 16;

  /** A file is fitted once, so it can use more than the service does. */
  private static final int SAMPLED_ARMS = 1 << 14;

  private final long now;
  private final Consumer<Reject> rejects;
  private final EventBatch eventBatch;
  private final Attributor attributor;
  private final ChangedKeys changedKeys;
  private final Alerts alerts;
  private final List<Alert> found = new ArrayList<>();
  private final Rules rules;
  private final Map<String, Observer> observers = new HashMap<>();
  private int unapplied;
  private long entry;

  HeapStages(Rules rules, Detail detail, Consumer<Reject> rejects, long now) {
    this.rules = rules;
    this.now = now;
    this.rejects = rejects;
    Table keys = new HeapTable();
    eventBatch = new EventBatch(rules, detail);
    attributor = new Attributor(rules, new HeapTable(), Long.MAX_VALUE, rejects, now);
    changedKeys =
        new ChangedKeys(
            new KeyStore(rules, keys, detail, null), new ForgottenKeys(rules, keys, now));
    alerts = new Alerts(keys, found::add);
  }

  void add(Event event, EventSource source) {
    if (event instanceof Forget forget) {
      // A forget is applied alone, so that it overtakes nothing.
      applyBatch();
      // A learned prior is not known until the end.
      if (!rules.modelFor(forget.key()).learnsPrior()) {
        judge(key(forget.key()));
      }
      eventBatch.add(event, source, now);
      applyBatch();
      alerts.tidy(key(forget.key()), now);
    } else {
      eventBatch.add(event, source, now);
      if (++unapplied == BATCH) {
        applyBatch();
      }
    }
  }

  /** Judges what an arm has had so far. */
  void judge(String key, String arm) {
    applyBatch();
    KeyState state = key(key);
    ArmState armState = state.arm(arm);
    if (armState != null) {
      alerts.judge(state, armState, Long.MAX_VALUE, now);
    }
  }

  private void judge(KeyState state) {
    state.arms().forEach(arm -> alerts.judge(state, arm, Long.MAX_VALUE, now));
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
    changedKeys.apply(changes, ++entry, now, Long.MAX_VALUE, rejects);
    for (Change change : changes) {
      if (change instanceof Change.Delta delta && delta.delays() != null) {
        observerOf(rules.modelFor(delta.key())).count(delta);
      }
    }
  }

  private Observer observerOf(Model model) {
    return observers.computeIfAbsent(
        model.poolName(), _ -> new Observer(model, SAMPLED_ARMS, new DelayCounts()));
  }

  /**
   * Gives each key its model's pool. The delays are fitted first, since the prior rests on counts
   * that allow for them.
   */
  private void learn(List<KeyState> states, long readTo) {
    reckon(states, 1, readTo);
    states.stream()
        .filter(state -> state.model().learnsPrior())
        .forEach(state -> observerOf(state.model()).see(state));
    reckon(states, 2, readTo);
  }

  private void reckon(List<KeyState> states, long epoch, long readTo) {
    long window = rules.attribution().window().toMillis();
    Map<String, Pool> pools = new HashMap<>();
    observers.forEach((name, observer) ->
        pools.put(
            name,
            Pool.fit(
                epoch, List.of(observer.lesson(readTo, window, Observer.KEPT_REWARDS)), window)));
    states.forEach(state ->
        state.reckonWith(pools.getOrDefault(state.model().poolName(), Pool.EMPTY), readTo));
  }

  KeyState key(String key) {
    return changedKeys.current(key);
  }

  List<Alert> alerts() {
    return found;
  }

  /**
   * Reports unmatched rewards, learns, judges the alerts, expires by the newest observation, and
   * returns the keys in order.
   */
  List<KeyState> finish(long newestReward) {
    applyBatch();
    attributor.expireAll();
    List<KeyState> states = new ArrayList<>(changedKeys.changed());
    states.sort(Comparator.comparing(state -> state.key()));
    long newest = states.stream().mapToLong(state -> state.clock()).max().orElse(0);
    learn(states, Math.max(newest, newestReward));
    for (KeyState state : states) {
      judge(state);
      state.expiredAt(newest).forEach(state::delete);
      alerts.tidy(state, now);
    }
    return states;
  }
}
