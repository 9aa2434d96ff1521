package dev.credence.engine;

import dev.credence.message.BadInput;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.model.Rules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  private final Forgotten forgotten;
  private final TrialStore store;
  private final Consumer<Refusal> refusals;
  private long nextExpiry;

  /** Resumes from what the table holds. The heap budget, in bytes, is for an index of the ids. */
  public Attributor(
      Rules rules, Table table, long heapBudget, Consumer<Refusal> refusals, long now) {
    this.rules = rules;
    this.refusals = refusals;
    forgotten = new Forgotten(rules, table, now);
    store = new TrialStore(table, rules.attribution(), forgotten, heapBudget);
    findNextExpiry();
  }

  /** Takes a parcel from an {@link Intake}, and sends on what it changes. */
  public void accept(byte[] parcel, long now, int partitions, Parcel.Sink shards) {
    if (Parcel.holds(Format.FORGETS, parcel)) {
      Parcel.forgets(parcel).forEach(forget -> forget(forget, now));
    } else {
      Parcel.ofChanges(match(Parcel.sightings(parcel), now), partitions, shards);
    }
  }

  void forget(Forgetting forget, long now) {
    forgotten.mark(forget, now);
  }

  List<Change> match(List<Sighting> sightings, long now) {
    List<Change> changes = new ArrayList<>();
    Map<Long, Sums> byStamp = new HashMap<>();
    TrialRow.Counter counter =
        (trial, successes, trials) ->
            byStamp
                .computeIfAbsent(trial.stamp(), stamp -> new Sums(rules, stamp, changes))
                .of(trial.key(), trial.arm())
                .add(successes, trials, trial.time());
    for (Sighting sighting : sightings) {
      if (!store.add(sighting, now, counter)) {
        refuseForRoom(sighting);
      }
    }
    store.flush(now);
    if (nextExpiry == NEVER) {
      findNextExpiry();
    }
    return changes;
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
    // The marks of forgetting go only after the trials that they cover.
    boolean more = nextExpiry > forgotten.nextSweep();
    while (more && budget.getAsBoolean()) {
      more = forgotten.sweep(now, progress);
    }
  }

  /** Drops everything, at the end of a finite input. */
  void expireAll() {
    while (nextExpiry != NEVER) {
      dropOldest();
    }
  }

  private void dropOldest() {
    store.dropOldest(this::refuseUnmatched);
    findNextExpiry();
  }

  private void findNextExpiry() {
    OptionalLong oldest = store.oldestArrival();
    nextExpiry =
        oldest.isEmpty() ? NEVER : oldest.getAsLong() + rules.attribution().retention().toMillis();
  }

  private void refuseUnmatched(Sighting.Claim claim) {
    String message = UnmatchedRewards.explain(claim, rules.attribution());
    refusals.accept(
        new Refusal(Reason.UNMATCHED_REWARD, message, claim.origin(), claim.toReward()));
  }

  private void refuseForRoom(Sighting sighting) {
    String message =
        "%d trials and rewards already share the trialId %s, which is the limit"
            .formatted(TrialRow.MOST_ENTRIES, BadInput.quote(sighting.id()));
    if (sighting instanceof Sighting.Claim claim) {
      refusals.accept(new Refusal(Reason.TOO_LARGE, message, claim.origin(), claim.toReward()));
    } else if (sighting instanceof Sighting.Trial trial) {
      Observation observation =
          new Observation(
              trial.key(),
              ArmState.visible(trial.arm()),
              trial.success() ? 1 : 0,
              1,
              trial.id(),
              Instant.ofEpochMilli(trial.time()));
      refusals.accept(new Refusal(Reason.TOO_LARGE, message, null, observation));
    }
  }
}
