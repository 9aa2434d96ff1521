package dev.credence.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.credence.engine.Origin;
import dev.credence.engine.Outputs;
import dev.credence.engine.Refusal;
import dev.credence.format.JsonOutput;
import dev.credence.message.Alert;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.Reason;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import dev.credence.model.Memory;
import dev.credence.model.Model;
import dev.credence.model.Rules;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints what an analysis finds. Nothing is printed until the whole input has proved good. */
final class Report implements Outputs {
  enum Kind {
    TABLE,
    SNAPSHOTS,
    WEIGHTS,
    ALERTS
  }

  private static final int MOST_EXACT_TRIALS = 10_000;
  private static final int UNMATCHED_SHOWN = 3;

  private final Kind kind;
  private final boolean exact;
  private final boolean skipBad;
  private final Rules rules;
  private final Terminal terminal;
  private final PosteriorTable table;
  private final List<Snapshot> exactSnapshots = new ArrayList<>();
  private final List<Alert> alerts = new ArrayList<>();
  private long unmatchedRewards;
  private boolean usedMemory;

  Report(Kind kind, boolean exact, boolean skipBad, Rules rules, Terminal terminal) {
    this.kind = kind;
    this.exact = exact;
    this.skipBad = skipBad;
    this.rules = rules;
    this.terminal = terminal;
    table = new PosteriorTable(rules);
  }

  @Override
  public void snapshot(String key, @Nullable String arm, @Nullable Snapshot snapshot) {
    if (snapshot == null) {
      return;
    }
    usedMemory |= snapshot.effective() != null;
    if (exact) {
      checkExact(snapshot);
      exactSnapshots.add(snapshot);
    } else if (kind == Kind.SNAPSHOTS) {
      terminal.print(JsonOutput.encode(snapshot));
    } else if (kind == Kind.TABLE) {
      table.add(snapshot);
    }
  }

  private void checkExact(Snapshot snapshot) {
    Model model = rules.modelFor(snapshot.key());
    if (!model.grid().isExact()
        || !model.memory().equals(Memory.ALL)
        || snapshot.trials() > MOST_EXACT_TRIALS) {
      throw new IllegalArgumentException(
          "--exact needs a fixed grid, a uniform or weights prior, memory: all and at most 10,000 trials an arm; the key %s has the model %s and %d trials"
              .formatted(
                  BadInput.quote(snapshot.key()), BadInput.quote(model.name()), snapshot.trials()));
    }
  }

  @Override
  public void weights(String key, @Nullable Weights weights) {
    if (weights != null && kind == Kind.WEIGHTS) {
      terminal.print(JsonOutput.encode(weights));
    } else if (weights != null && kind == Kind.TABLE) {
      table.add(weights);
    }
  }

  @Override
  public void decision(Decision decision, byte[] baggage) {}

  @Override
  public void alert(Alert alert) {
    alerts.add(alert);
  }

  @Override
  public void refusal(Refusal refusal) {
    if (refusal.reason() == Reason.UNMATCHED_REWARD) {
      if (++unmatchedRewards <= UNMATCHED_SHOWN) {
        Origin row = requireNonNull(refusal.origin());
        terminal.say("%s, line %d: %s".formatted(row.topic(), row.offset(), refusal.message()));
      }
      return;
    }
    String message =
        refusal.message() + ": " + new String(JsonOutput.encode(refusal.event()), UTF_8);
    if (!skipBad) {
      throw new IllegalArgumentException(message);
    }
    terminal.say("Skipping, since " + message);
  }

  boolean usedMemory() {
    return usedMemory;
  }

  void finish() {
    for (Snapshot snapshot : exactSnapshots) {
      int successes = (int) snapshot.successes();
      terminal.print(
          JsonOutput.encode(
              snapshot,
              rules
                  .modelFor(snapshot.key())
                  .grid()
                  .exactWeights(successes, (int) snapshot.trials() - successes)));
    }
    if (kind == Kind.ALERTS) {
      alerts.forEach(alert -> terminal.print(JsonOutput.encode(alert)));
    } else if (kind == Kind.TABLE) {
      alerts.forEach(table::add);
      table.print(terminal);
    }
    terminal.flush();
    if (unmatchedRewards > 0) {
      terminal.say(
          "%,d unmatched: rewards that found no trial within attribution.window."
              .formatted(unmatchedRewards));
    }
  }
}
