package dev.credence.internal.attribution;

import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.DeltaSums;
import dev.credence.internal.ingest.TrialEvent;
import dev.credence.internal.model.Rules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns what one batch of trials and rewards adds to the counts into deltas. */
final class TrialDeltas implements TrialRow.Counter {
  private final Rules rules;
  private final long clock;
  private final long now;
  private final List<Change> changes = new ArrayList<>();
  private final DeltaSums inOrder;

  /** Only trials that the first release stored have read orders of their own. */
  private final Map<Long, DeltaSums> byReadOrder = new HashMap<>();

  TrialDeltas(Rules rules, List<TrialEvent> batch, long now) {
    this.rules = rules;
    this.now = now;
    clock = Math.min(now, batch.stream().mapToLong(TrialEvent::time).max().orElse(0));
    inOrder = DeltaSums.ofTrials(rules, Change.IN_ORDER, changes, clock);
  }

  @Override
  public void countTrial(TrialEvent.Trial trial) {
    sumsOf(trial).add(trial.key(), trial.arm(), trial.success() ? 1 : 0, 1, trial.time(), now);
  }

  @Override
  public void retract(TrialEvent.Trial trial) {
    sumsOf(trial).add(trial.key(), trial.arm(), trial.success() ? -1 : 0, -1, trial.time(), now);
  }

  @Override
  public void countReward(TrialEvent.Trial trial, long time) {
    // Clocks differ, and a duplicate of the trial can stretch its window.
    long delay = Math.clamp(time - trial.time(), 0, rules.attribution().window().toMillis());
    sumsOf(trial).addReward(trial.key(), trial.arm(), trial.time(), delay, now);
  }

  private DeltaSums sumsOf(TrialEvent.Trial trial) {
    if (trial.readOrder() == Change.IN_ORDER) {
      return inOrder;
    }
    return byReadOrder.computeIfAbsent(
        trial.readOrder(), readOrder -> DeltaSums.ofTrials(rules, readOrder, changes, clock));
  }

  List<Change> changes() {
    return changes;
  }
}
