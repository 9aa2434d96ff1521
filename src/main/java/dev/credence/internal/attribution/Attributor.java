package dev.credence.internal.attribution;

import dev.credence.internal.ingest.AttributedChange;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.ForgetNotice;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.ingest.TrialEvent;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.Rejects;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.storage.Table;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The stage for events with a trial id: it counts each trial once and joins rewards to their
 * trials.
 *
 * <p>Whether two events match depends on their event times alone. How long they are kept depends on
 * their arrival alone: until all input written up to the retention after it has been read. So a
 * backlog, downtime or a wild timestamp can delay a match but never lose one.
 */
public final class Attributor {
  private static final long NEVER = Long.MAX_VALUE;

  private final Rules rules;
  private final ForgottenKeys forgotten;
  private final TrialStore store;
  private final Consumer<Reject> rejects;
  private long nextExpiry;

  /** Resumes from what the table holds. The heap budget, in bytes, is for an index of the ids. */
  public Attributor(Rules rules, Table table, long heapBudget, Consumer<Reject> rejects, long now) {
    this.rules = rules;
    this.rejects = rejects;
    forgotten = new ForgottenKeys(rules, table, now);
    store = new TrialStore(table, rules.attribution(), forgotten, heapBudget, now);
    findNextExpiry();
  }

  /**
   * Takes a shuffle record that an {@link EventBatch} sent to this partition, and sends on what it
   * changes.
   */
  public void accept(
      int partition, byte[] batch, long now, int partitions, ShuffleBatch.Sink shards) {
    List<Change> changes =
        ShuffleBatch.FORGETS.isKindOf(batch)
            ? forget(ShuffleBatch.FORGETS.unpack(batch), now)
            : match(ShuffleBatch.TRIAL_EVENTS.unpack(batch), now);
    ShuffleBatch.ATTRIBUTED.send(
        changes.stream().map(change -> new AttributedChange(partition, change)).toList(),
        partitions,
        shards);
  }

  /** Forgets the trials that have arrived so far, and returns the confirmations for the shards. */
  public List<Change> forget(List<ForgetNotice> forgets, long now) {
    List<Change> confirmations = new ArrayList<>();
    for (ForgetNotice forget : forgets) {
      forgotten.add(forget, store.lastBlock(), now);
      confirmations.add(new Change.Deletion(forget.key(), forget.arm(), Change.FENCED));
    }
    return confirmations;
  }

  public List<Change> match(List<TrialEvent> trialEvents, long now) {
    TrialDeltas deltas = new TrialDeltas(rules, trialEvents, now);
    store.add(trialEvents, now, deltas, this::rejectForRoom);
    if (nextExpiry == NEVER) {
      findNextExpiry();
    }
    return deltas.changes();
  }

  /** Returns how many trials and rewards are being kept. */
  public long pending() {
    return store.size();
  }

  /** Returns the earliest time at which {@link #expire} could have work. */
  public long nextExpiry() {
    return Math.min(nextExpiry, forgotten.nextSweep());
  }

  /** Drops what has waited long enough, for as long as the budget allows. */
  public void expire(long now, Progress progress, BooleanSupplier budget) {
    while (nextExpiry != NEVER
        && nextExpiry <= now
        && progress.reached(nextExpiry)
        && budget.getAsBoolean()) {
      dropOldest();
    }
    // The record of a forget may go only after the trials that it covers.
    boolean more = nextExpiry > forgotten.nextSweep();
    while (more && budget.getAsBoolean()) {
      more = forgotten.sweep(now, progress);
    }
  }

  /** Drops everything, at the end of a finite input. */
  public void expireAll() {
    while (nextExpiry != NEVER) {
      dropOldest();
    }
  }

  private void dropOldest() {
    store.dropOldest(this::rejectUnmatched);
    findNextExpiry();
  }

  private void findNextExpiry() {
    OptionalLong oldest = store.oldestArrival();
    nextExpiry =
        oldest.isEmpty() ? NEVER : oldest.getAsLong() + rules.attribution().retention().toMillis();
  }

  private void rejectUnmatched(TrialEvent.PendingReward reward) {
    String message = UnmatchedRewards.explain(reward, rules.attribution());
    rejects.accept(
        Rejects.of(Reason.UNMATCHED_REWARD, message, reward.origin(), reward.toReward()));
  }

  private void rejectForRoom(TrialEvent event) {
    String message =
        "%d trials and rewards already share the trialId %s, which is the limit"
            .formatted(TrialRow.MOST_ENTRIES, BadInput.quote(event.id()));
    rejects.accept(
        switch (event) {
          case TrialEvent.Trial trial ->
              Rejects.of(Reason.TOO_LARGE, message, null, trial.toObservation());
          case TrialEvent.PendingReward reward ->
              Rejects.of(Reason.TOO_LARGE, message, reward.origin(), reward.toReward());
          case TrialEvent.Retracted(TrialEvent.Trial trial) ->
              Rejects.of(Reason.TOO_LARGE, message, null, trial.toObservation().retracted());
        });
  }
}
