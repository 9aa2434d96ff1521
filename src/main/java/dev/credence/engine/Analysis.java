package dev.credence.engine;

import static java.util.Objects.requireNonNull;

import dev.credence.message.Event;
import dev.credence.model.Rules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The service's stages run over a finite input, in memory. Alerts are checked after each event. */
public final class Analysis {
  private static final int BATCH = 1 << 16;

  private final long now;
  private final Outputs outputs;
  private final Intake intake;
  private final Attributor attributor;
  private final Ledger ledger;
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
    intake = new Intake(rules);
    attributor = new Attributor(rules, new HeapTable(), Long.MAX_VALUE, outputs::refusal, now);
    ledger = new Ledger(new KeyStore(rules, keys), new Forgotten(rules, keys, now));
    publisher = new Publisher(rules, keys, outputs);
    checksAlerts =
        checkAlerts && rules.models().stream().anyMatch(model -> !model.alerts().isEmpty());
  }

  /** Takes one observation, reward or forget. */
  public void add(Event event, Envelope envelope) {
    intake.add(event, envelope, now);
    if (++unapplied == BATCH || checksAlerts) {
      applyBatch();
    }
  }

  private void applyBatch() {
    apply(intake.changes);
    intake.forgets.forEach(forget -> attributor.forget(forget, now));
    if (!intake.sightings.isEmpty()) {
      apply(attributor.match(intake.sightings, now));
    }
    intake.clear();
    unapplied = 0;
  }

  private void apply(List<Change> changes) {
    ledger.apply(changes, ++entry, now, Long.MAX_VALUE, outputs::refusal);
    for (Change change : checksAlerts ? changes : List.<Change>of()) {
      KeyState state = ledger.current(change.key());
      ArmState arm = change instanceof Change.Delta delta ? state.arm(delta.arm()) : null;
      boolean mayChange = arm != null && screen.mayChange(state, arm);
      if (arm != null && !mayChange) {
        arm.firing.forEach(alert -> alert.restartRecovery(arm.evidence));
      }
      publisher.checkAlerts(
          state,
          mayChange ? List.of(requireNonNull(arm)) : List.of(),
          state.size() == 0 ? now : state.clock);
    }
  }

  /** Reports unmatched rewards, expires by the newest event time, and publishes in key order. */
  public void finish() {
    applyBatch();
    attributor.expireAll();
    List<KeyState> states = new ArrayList<>(ledger.changed());
    states.sort(Comparator.comparing(state -> state.key));
    long newest = states.stream().mapToLong(state -> state.clock).max().orElse(0);
    for (KeyState state : states) {
      state.expiredAt(newest).forEach(state::erase);
      publisher.publish(state, now);
    }
  }
}
