package dev.credence.internal.terminal;

import dev.credence.internal.decision.Lineup;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.output.Outputs;
import dev.credence.message.Alert;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.Ranking;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import dev.credence.posterior.Grid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Prints what an analysis finds. Nothing is printed until the whole input has proved good. */
public final class Printout implements Outputs {
  public enum Kind {
    TABLE,
    CSV,
    SNAPSHOTS,
    WEIGHTS,
    ALERTS,
    HISTORY;

    public boolean isTabular() {
      return this == TABLE || this == CSV;
    }
  }

  private static final int MOST_EXACT_TRIALS = 10_000;
  private static final int UNMATCHED_SHOWN = 3;
  private static final int FEWEST_ARMS_TO_POOL = 10;

  /**
   * With fewer of an outcome, the one that the uniform prior adds moves a rate by a fifth or more.
   */
  private static final int FEW_OUTCOMES = 5;

  private final Kind kind;
  private final boolean exact;
  private final boolean skipBad;
  private final Rules rules;
  private final Terminal terminal;
  private final Findings findings = new Findings();
  private final List<Snapshot> exactSnapshots = new ArrayList<>();
  private final List<Alert> alerts = new ArrayList<>();
  private long unmatchedRewards;
  private boolean usedMemory;
  private long unpooledArms;
  private long sparseArms;

  public Printout(Kind kind, boolean exact, boolean skipBad, Rules rules, Terminal terminal) {
    this.kind = kind;
    this.exact = exact;
    this.skipBad = skipBad;
    this.rules = rules;
    this.terminal = terminal;
  }

  @Override
  public void snapshot(String key, @Nullable String arm, @Nullable Snapshot snapshot) {
    if (snapshot == null) {
      return;
    }
    if (rules.modelFor(snapshot.key()).priorKind() == Model.PriorKind.DEFAULT) {
      unpooledArms++;
      sparseArms +=
          Math.min(snapshot.successes(), snapshot.trials() - snapshot.successes()) < FEW_OUTCOMES
              ? 1
              : 0;
    }
    usedMemory |= snapshot.effective() != null;
    if (exact) {
      checkExact(snapshot);
      exactSnapshots.add(snapshot);
    } else if (kind == Kind.SNAPSHOTS) {
      terminal.print(JsonOutput.encode(snapshot));
    } else if (kind.isTabular()) {
      findings.add(snapshot);
    }
  }

  private void checkExact(Snapshot snapshot) {
    Model model = rules.modelFor(snapshot.key());
    if (snapshot.pending() != null) {
      throw new IllegalArgumentException(
          "--exact needs final counts, and the key %s has rewards still to come"
              .formatted(BadInput.quote(snapshot.key())));
    }
    if (!model.grid().isExact()
        || model.learnsPrior()
        || !model.memory().equals(Memory.ALL)
        || snapshot.trials() > MOST_EXACT_TRIALS) {
      throw new IllegalArgumentException(
          "--exact needs a fixed grid, a uniform or weights prior, memory: all and at most 10,000 trials an arm; the key %s has the model %s and %d trials"
              .formatted(
                  BadInput.quote(snapshot.key()), BadInput.quote(model.name()), snapshot.trials()));
    }
  }

  /** Returns true if anything of a key's weights would be printed. */
  public boolean showsWeightsOf(KeyState state) {
    return kind == Kind.WEIGHTS || (kind.isTabular() && !new Lineup(state).isLoneArm());
  }

  @Override
  public void weights(String key, @Nullable Weights weights) {
    if (weights != null && kind == Kind.WEIGHTS) {
      terminal.print(JsonOutput.encode(weights));
    } else if (weights != null && kind.isTabular()) {
      findings.add(weights);
    }
  }

  @Override
  public void decision(Decision decision, byte[] headers) {}

  @Override
  public void alert(Alert alert) {
    alerts.add(alert);
    findings.add(alert);
  }

  @Override
  public void reject(Reject reject) {
    if (reject.reason().equals(Reason.UNMATCHED_REWARD.code())) {
      if (++unmatchedRewards <= UNMATCHED_SHOWN) {
        terminal.say(
            "%s, line %d: %s".formatted(reject.topic(), reject.offset(), reject.message()));
      }
      return;
    }
    String message = reject.message() + ": " + reject.value();
    if (!skipBad) {
      throw new IllegalArgumentException(message);
    }
    terminal.say("Skipping, since " + message);
  }

  /** Returns every alert that has fired or resolved, in order. */
  public List<Alert> alerts() {
    return alerts;
  }

  public boolean usedMemory() {
    return usedMemory;
  }

  /**
   * Prints what is left. The function gives what the posterior of a key and an arm rests on. The
   * order is for the table.
   */
  public void finish(
      BiFunction<String, @Nullable String, Belief> beliefs, @Nullable Ranking order) {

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
    switch (kind) {
      case ALERTS -> alerts.forEach(alert -> terminal.print(JsonOutput.encode(alert)));
      case CSV -> new PosteriorCsv(findings).print(terminal, order);
      case TABLE -> {
        // Most rows of a long table share their counts with others, and so their picture.
        Map<List<Object>, String> pictures = new HashMap<>();
        new PosteriorTable(findings)
            .print(
                terminal,
                order,
                (sparkline, key, arm) -> {
                  Grid grid = rules.modelFor(key).grid();
                  Belief belief = beliefs.apply(key, arm);
                  return pictures.computeIfAbsent(
                      List.of(grid, belief), _ -> sparkline.draw(belief.posterior(grid)::atMost));
                });
      }
      default -> {}
    }
    terminal.flush();
    if (unpooledArms >= FEWEST_ARMS_TO_POOL && 2 * sparseArms > unpooledArms) {
      terminal.say(
          "%,d of %,d rates rest on fewer than %d successes or failures, so the uniform prior sways them. If the keys are alike, try --prior learned."
              .formatted(sparseArms, unpooledArms, FEW_OUTCOMES));
    }
    if (unmatchedRewards > 0) {
      terminal.say(
          "%,d unmatched: rewards that found no trial within attribution.window."
              .formatted(unmatchedRewards));
    }
  }
}
