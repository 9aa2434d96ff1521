package dev.credence.internal.ingest;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Evidence;
import dev.credence.internal.model.Rules;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The events that are read together. It sums observations by key, so that what crosses the network
 * is a delta for each key and not a record for each event, and it sorts out those that cannot be
 * summed.
 */
public final class EventBatch {
  /** Larger counts travel alone, so that one which passes the limit takes no neighbour with it. */
  private static final long MOST_TRIALS_SUMMED = 1L << 30;

  private final List<Change> changes = new ArrayList<>();
  private final List<TrialEvent> trialEvents = new ArrayList<>();
  private final List<ForgetNotice> forgets = new ArrayList<>();
  private final List<PendingRequest> requests = new ArrayList<>();
  private final DeltaSums sums;
  private long readOrder;
  private long replacedTimes;

  public EventBatch(Rules rules) {
    sums = new DeltaSums(rules, Change.IN_ORDER, changes);
  }

  /** Takes one event. If it throws {@link BadInput}, nothing has changed. */
  public void add(Event event, EventSource source, long now) {
    if (event instanceof Observation observation) {
      addObservation(observation, timeOf(observation.time(), source, now), now);
    } else if (event instanceof Reward reward) {
      addReward(reward, source, now);
    } else if (event instanceof Forget forget) {
      addForget(forget, source, now);
    } else if (event instanceof Request request) {
      requests.add(new PendingRequest(request, now, source.origin(), source.packedHeaders()));
    } else {
      throw new IllegalStateException("a batch has no place for " + event);
    }
  }

  private void addObservation(Observation seen, long time, long now) {
    String arm = ArmState.nameOf(seen.arm());
    if (seen.trialId() != null) {
      trialEvents.add(
          new TrialEvent.Trial(
              seen.trialId(), time, seen.key(), arm, readOrderAt(now), seen.successes() > 0));
    } else {
      Evidence sum =
          seen.trials() <= MOST_TRIALS_SUMMED
              ? sums.of(seen.key(), arm)
              : sums.start(seen.key(), arm);
      sum.add(seen.successes(), seen.trials(), EventTime.countedAt(time, now));
    }
  }

  private void addReward(Reward reward, EventSource source, long now) {
    long time = timeOf(reward.time(), source, now);
    long writtenAt = EventTime.writtenAt(source.timestamp(), now);
    trialEvents.add(
        new TrialEvent.PendingReward(
            reward.trialId(),
            time,
            reward.key(),
            reward.arm(),
            source.origin(),
            false,
            writtenAt,
            0));
  }

  private void addForget(Forget forget, EventSource source, long now) {
    long order = readOrderAt(now);
    sums.close(forget.key());
    changes.add(new Change.Deletion(forget.key(), forget.arm(), order));
    forgets.add(
        new ForgetNotice(
            forget.key(), forget.arm(), order, EventTime.writtenAt(source.timestamp(), now)));
    // The forget must not cover a trial that is read after it in the same millisecond.
    readOrder++;
  }

  private long timeOf(@Nullable Instant stated, EventSource source, long now) {
    long time = EventTime.of(stated, source.timestamp(), now);
    replacedTimes += EventTime.isReplaced(stated, EventTime.countedAt(time, now)) ? 1 : 0;
    return time;
  }

  /** The read order is the clock in microseconds, so that those of different partitions compare. */
  private long readOrderAt(long now) {
    readOrder = Math.max(readOrder, now * 1000);
    return readOrder;
  }

  public List<Change> changes() {
    return changes;
  }

  public List<TrialEvent> trialEvents() {
    return trialEvents;
  }

  public List<ForgetNotice> forgets() {
    return forgets;
  }

  public boolean hasRequests() {
    return !requests.isEmpty();
  }

  /** Returns how many of the events stated a time that was not believed. */
  public long replacedTimes() {
    return replacedTimes;
  }

  /** Sends all that was added to the shards and the attributors, and empties the batch. */
  public void drain(int partitions, ShuffleBatch.Sink shards, ShuffleBatch.Sink attributors) {
    ShuffleBatch.CHANGES.send(changes, partitions, shards);
    ShuffleBatch.REQUESTS.send(requests, partitions, shards);
    // Any attributor may hold trials of a key that is forgotten.
    ShuffleBatch.FORGETS.sendToAll(forgets, partitions, attributors);
    ShuffleBatch.TRIAL_EVENTS.send(trialEvents, partitions, attributors);
    clear();
  }

  public void clear() {
    sums.closeAll();
    changes.clear();
    trialEvents.clear();
    forgets.clear();
    requests.clear();
    replacedTimes = 0;
  }
}
