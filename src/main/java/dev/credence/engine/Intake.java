package dev.credence.engine;

import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import dev.credence.model.Rules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first stage. It sums a batch of events by key, so that what crosses the network is a delta
 * for each key and not a record for each event, and sorts out the events that cannot be summed.
 */
public final class Intake {
  /** Larger counts travel alone, so that one which passes the limit takes no neighbour with it. */
  private static final long MOST_TRIALS_SUMMED = 1L << 30;

  final List<Change> changes = new ArrayList<>();
  final List<Sighting> sightings = new ArrayList<>();
  final List<Forgetting> forgets = new ArrayList<>();
  private final List<Ask> asks = new ArrayList<>();
  private final Sums sums;
  private long stamp;
  private long replacedTimes;

  /** Creates an empty intake. */
  public Intake(Rules rules) {
    sums = new Sums(rules, Change.UNSTAMPED, changes);
  }

  /** Takes one event. If it throws {@link BadInput}, nothing has changed. */
  public void add(Event event, Envelope envelope, long now) {
    if (event instanceof Observation observation) {
      observe(observation, timeOf(observation.time(), envelope.timestamp(), now), now);
    } else if (event instanceof Reward reward) {
      long time = timeOf(reward.time(), envelope.timestamp(), now);
      sightings.add(
          new Sighting.Claim(
              reward.trialId(),
              time,
              reward.key(),
              reward.arm(),
              envelope.origin(),
              false,
              EventTime.writtenAt(envelope.timestamp(), now),
              0));
    } else if (event instanceof Forget forget) {
      sums.close(forget.key());
      changes.add(new Change.Erase(forget.key(), forget.arm(), stampAt(now)));
      forgets.add(
          new Forgetting(
              forget.key(), forget.arm(), stamp, EventTime.writtenAt(envelope.timestamp(), now)));
      stamp++;
    } else if (event instanceof Request request) {
      asks.add(new Ask(request, now, envelope.origin(), envelope.baggage()));
    }
  }

  /** Returns a quicker way to add an event again, if it is one that is summed. */
  public static @Nullable Repeat repeatOf(Event event) {
    return event instanceof Observation seen && isSummed(seen) ? new Repeat(seen) : null;
  }

  private static boolean isSummed(Observation seen) {
    return seen.trialId() == null && seen.trials() <= MOST_TRIALS_SUMMED;
  }

  /** Takes an observation once more, from a record with this timestamp. */
  public void addAgain(Repeat repeat, long timestamp, long now) {
    Observation seen = repeat.observation;
    sums.of(repeat).add(seen.successes(), seen.trials(), timeOf(seen.time(), timestamp, now));
  }

  private void observe(Observation seen, long time, long now) {
    String arm = ArmState.nameOf(seen.arm());
    if (seen.trialId() != null) {
      sightings.add(
          new Sighting.Trial(
              seen.trialId(), time, seen.key(), arm, stampAt(now), seen.successes() > 0));
    } else {
      Evidence sum = isSummed(seen) ? sums.of(seen.key(), arm) : sums.start(seen.key(), arm);
      sum.add(seen.successes(), seen.trials(), time);
    }
  }

  private long timeOf(@Nullable Instant stated, long timestamp, long now) {
    long time = EventTime.of(stated, timestamp, now);
    replacedTimes += EventTime.isReplaced(stated, time) ? 1 : 0;
    return time;
  }

  /** Returns how many events since the last drain stated a time that was not believed. */
  public long replacedTimes() {
    return replacedTimes;
  }

  /** Microseconds, so that stamps from different partitions compare, and never falling. */
  private long stampAt(long now) {
    stamp = Math.max(stamp, now * 1000);
    return stamp;
  }

  /** Hands over all that was added, as parcels for the shards and for the attributors. */
  public void drain(int partitions, Parcel.Sink shards, Parcel.Sink attributors) {
    Parcel.ofChanges(changes, partitions, shards);
    Parcel.ofAsks(asks, partitions, shards);
    Parcel.ofForgets(forgets, partitions, attributors);
    Parcel.ofSightings(sightings, partitions, attributors);
    clear();
  }

  void clear() {
    sums.closeAll();
    changes.clear();
    sightings.clear();
    asks.clear();
    forgets.clear();
    replacedTimes = 0;
  }
}
