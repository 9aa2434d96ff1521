package dev.credence.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.ArmSettings;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.model.Rules;
import dev.credence.message.ArmChange;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.message.Retraction;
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

  /**
   * Some events with trial ids, and the forgets that followed them. An attributor takes them in
   * that order.
   */
  public record Run(List<TrialEvent> trialEvents, List<ForgetNotice> forgets) {}

  private final List<Change> changes = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private final List<PendingRequest> requests = new ArrayList<>();
  private final DeltaSums sums;

  private long replacedTimes;
  private int unsummed;

  public EventBatch(Rules rules) {
    this(rules, Detail.SERVICE);
  }

  public EventBatch(Rules rules, Detail detail) {
    sums = new DeltaSums(rules, detail, changes);
  }

  /** Takes one event. If it throws {@link BadInput}, nothing has changed. */
  public void add(Event event, EventSource source, long now) {
    switch (event) {
      case Observation observation -> addObservation(observation, source, now);
      case Retraction(Observation taken) -> addRetraction(taken, source, now);
      case Reward reward -> addReward(reward, source, now);
      case Forget forget -> addForget(forget, source, now);
      case ArmChange change ->
          changes.add(
              new Change.Setting(
                  change.key(),
                  change.arm(),
                  ArmSettings.of(
                      change,
                      Math.max(0, EventTime.countedAt(timeOf(change.time(), source, now), now)))));
      case Request request ->
          requests.add(new PendingRequest(request, now, source.origin(), source.packedHeaders()));
    }
  }

  private void addObservation(Observation seen, EventSource source, long now) {
    long time = timeOf(seen.time(), source, now);
    if (seen.trialId() != null) {
      lastRun(true).trialEvents.add(trial(seen, time, source));
    } else {
      sums.add(seen.key(), ArmState.nameOf(seen.arm()), seen.successes(), seen.trials(), time, now);
    }
  }

  private void addRetraction(Observation seen, EventSource source, long now) {
    long time = timeOf(seen.time(), source, now);
    if (seen.trialId() != null) {
      lastRun(true).trialEvents.add(new TrialEvent.Retracted(trial(seen, time, source)));
    } else {
      sums.add(
          seen.key(), ArmState.nameOf(seen.arm()), -seen.successes(), -seen.trials(), time, now);
    }
  }

  private static TrialEvent.Trial trial(Observation seen, long time, EventSource source) {
    return new TrialEvent.Trial(
        requireNonNull(seen.trialId()),
        time,
        seen.key(),
        ArmState.nameOf(seen.arm()),
        Change.IN_ORDER,
        seen.successes() > 0,
        source.isDecision());
  }

  private void addReward(Reward reward, EventSource source, long now) {
    long time = timeOf(reward.time(), source, now);
    long writtenAt = EventTime.writtenAt(source.timestamp(), now);
    lastRun(true)
        .trialEvents
        .add(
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
    sums.close(forget.key());
    changes.add(new Change.Deletion(forget.key(), forget.arm(), Change.FENCED));
    lastRun(false)
        .forgets
        .add(
            new ForgetNotice(
                forget.key(), forget.arm(), EventTime.writtenAt(source.timestamp(), now)));
  }

  private Run lastRun(boolean withoutForgets) {
    unsummed++;
    if (runs.isEmpty() || (withoutForgets && !runs.getLast().forgets.isEmpty())) {
      runs.add(new Run(new ArrayList<>(), new ArrayList<>()));
    }
    return runs.getLast();
  }

  private long timeOf(@Nullable Instant stated, EventSource source, long now) {
    if (stated == null) {
      return EventTime.writtenAt(source.timestamp(), now);
    }
    long millis = EventTime.millisOf(stated);
    long time = EventTime.of(millis, source.timestamp(), now);
    if (millis > EventTime.countedAt(time, now)) {
      replacedTimes++;
    }
    return time;
  }

  public List<Change> changes() {
    return changes;
  }

  public List<Run> runs() {
    return runs;
  }

  /** Returns about how many things the batch holds. Events that are summed together are one. */
  public int size() {
    return changes.size() + requests.size() + unsummed;
  }

  /** Returns the requests. Any that are taken out of the list are not sent on. */
  public List<PendingRequest> requests() {
    return requests;
  }

  /** Returns how many of the events stated a time that was not believed. */
  public long replacedTimes() {
    return replacedTimes;
  }

  /** Sends all that was added to the shards and the attributors, and empties the batch. */
  public void drain(int partitions, ShuffleBatch.Sink shards, ShuffleBatch.Sink attributors) {
    ShuffleBatch.CHANGES.send(changes, partitions, shards);
    ShuffleBatch.REQUESTS.send(requests, partitions, shards);
    for (Run run : runs) {
      ShuffleBatch.TRIAL_EVENTS.send(run.trialEvents, partitions, attributors);
      // Any attributor may hold trials of a key that is forgotten.
      ShuffleBatch.FORGETS.sendToAll(run.forgets, partitions, attributors);
    }
    clear();
  }

  public void clear() {
    sums.closeAll();
    changes.clear();
    runs.clear();
    requests.clear();
    replacedTimes = 0;
    unsummed = 0;
  }
}
