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
  private final Table table;
  private final Consumer<Refusal> refusals;

  /** For each batch, when it came and which ids it added to: one row to write, not one an id. */
  private final StoredQueue arrivals;

  private final KeptIds keptIds = new KeptIds();
  private long pending;
  private long nextExpiry;

  /** Resumes from what the table holds. */
  public Attributor(Rules rules, Table table, Consumer<Refusal> refusals) {
    this.rules = rules;
    this.table = table;
    this.refusals = refusals;
    arrivals = new StoredQueue(table, Section.ARRIVALS);
    for (long batch = arrivals.first(); batch < arrivals.next(); batch++) {
      for (String id : idsOf(batch)) {
        keptIds.add(id, batch);
        pending++;
      }
    }
    findNextExpiry();
  }

  /** Takes a parcel from an {@link Intake}, and sends on what it changes. */
  public void accept(byte[] parcel, long now, int partitions, Parcel.Sink shards) {
    Parcel.ofChanges(match(Parcel.sightings(parcel), now), partitions, shards);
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
    List<String> kept = new ArrayList<>();
    for (Sighting sighting : sightings) {
      update(
          sighting.id(),
          row -> {
            TrialRow.Result result = row.add(sighting, arrivals.next(), counter);
            if (result == TrialRow.Result.KEPT) {
              kept.add(sighting.id());
              keptIds.add(sighting.id(), arrivals.next());
            } else if (result == TrialRow.Result.NO_ROOM) {
              refuseForRoom(sighting);
            }
          });
    }
    if (!kept.isEmpty()) {
      arrivals.add(Packer.versioned().number(now).texts(kept).toBytes());
      pending += kept.size();
      nextExpiry = Math.min(nextExpiry, now + rules.attributionRetention().toMillis());
    }
    return changes;
  }

  /** Returns how many trials and rewards are being kept. */
  public long pending() {
    return pending;
  }

  /** Returns the earliest time at which {@link #expire} could have work. */
  public long nextExpiry() {
    return nextExpiry;
  }

  /** Drops what has waited long enough, for as long as the budget allows. */
  public void expire(long now, Progress progress, BooleanSupplier budget) {
    while (!arrivals.isEmpty()
        && nextExpiry <= now
        && progress.reached(nextExpiry)
        && budget.getAsBoolean()) {
      long batch = arrivals.first();
      List<String> ids = idsOf(batch);
      ids.forEach(id -> update(id, row -> row.dropThrough(batch, this::refuseUnmatched)));
      arrivals.removeBefore(batch + 1);
      keptIds.dropThrough(batch);
      pending -= ids.size();
      findNextExpiry();
    }
  }

  private void update(String id, Consumer<TrialRow> change) {
    byte[] key = Section.TRIALS.key(id);
    TrialRow row =
        new TrialRow(
            id, keptIds.mayHold(id) ? table.get(key) : null, rules.attributionWindow().toMillis());
    change.accept(row);
    row.saveTo(table, key);
  }

  private void findNextExpiry() {
    nextExpiry =
        arrivals.isEmpty()
            ? NEVER
            : new Unpacker(arrivals.get(arrivals.first())).number()
                + rules.attributionRetention().toMillis();
  }

  private List<String> idsOf(long batch) {
    Unpacker arrival = new Unpacker(arrivals.get(batch));
    arrival.number();
    return arrival.texts();
  }

  private void refuseUnmatched(Sighting.Claim claim) {
    String message =
        "no trial with the id "
            + BadInput.quote(claim.id())
            + " lies within attribution.window of this reward";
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
