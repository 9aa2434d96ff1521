package dev.credence.internal.attribution;

import dev.credence.internal.ingest.TrialEvent;
import dev.credence.internal.model.AttributionWindow;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The trials and rewards that share one id, and the rules by which they meet. */
final class TrialRow {
  /** This limit keeps a row under 1 MB, and the work for one event small. */
  static final int MOST_ENTRIES = 500;

  private static final long NEVER = Long.MAX_VALUE;

  /** Takes what an event adds to the counts. */
  interface Counter {
    /** Counts a trial, with the outcome that it came with. */
    void countTrial(TrialEvent.Trial trial);

    /** Takes back a trial, with the outcome that it has by now. */
    void retract(TrialEvent.Trial trial);

    /** Turns a failure into a success, which came at this time. */
    void countReward(TrialEvent.Trial trial, long time);
  }

  /** What became of an event. */
  enum Result {
    KEPT,
    ABSORBED,
    NO_ROOM
  }

  /**
   * An event, with the number of the block that brought it.
   *
   * @param before how much earlier than a trial its earliest duplicate was
   * @param after how much later than a trial its latest duplicate was
   */
  private record Entry(long block, TrialEvent event, long before, long after) {
    Entry(long block, TrialEvent event) {
      this(block, event, 0, 0);
    }

    Entry with(TrialEvent changed) {
      return new Entry(block, changed, before, after);
    }

    long lastSeen() {
      return event.time() + after;
    }

    Entry withDuplicateAt(long time) {
      return new Entry(
          block,
          event,
          Math.max(before, event.time() - time),
          Math.max(after, time - event.time()));
    }

    /** Measures from the nearest duplicate, so that it does not matter which of them came first. */
    long delayOf(TrialEvent.PendingReward reward) {
      long delay = reward.time() - event.time();
      return delay < 0 ? Math.min(0, delay + before) : Math.max(0, delay - after);
    }

    void write(Packer out) {
      event.write(out.number(block));
      out.number(before).number(after);
    }

    /** Version 1 ends after the event. */
    static Entry read(String id, Unpacker in) {
      Entry entry = new Entry(in.number(), TrialEvent.read(id, in));
      return in.version() < 2
          ? entry
          : new Entry(entry.block, entry.event, in.number(), in.number());
    }
  }

  private final List<Entry> entries;
  private final String id;
  private final AttributionWindow attribution;
  private final ForgottenKeys forgotten;
  private boolean changed;

  TrialRow(
      String id, byte @Nullable [] stored, AttributionWindow attribution, ForgottenKeys forgotten) {
    this.id = id;
    this.attribution = attribution;
    this.forgotten = forgotten;
    entries =
        stored == null
            ? new ArrayList<>()
            : new Unpacker(Format.TRIAL_ROW, stored).rest(in -> Entry.read(id, in));
  }

  /** Takes a trial that is already counted, and stored in a block. */
  void adopt(TrialEvent trial, long block) {
    entries.add(new Entry(block, trial));
  }

  Result add(TrialEvent event, long block, Counter counter) {
    changed |= entries.removeIf(this::isForgotten);
    return switch (event) {
      case TrialEvent.Trial trial -> addTrial(trial, block, counter);
      case TrialEvent.PendingReward reward -> addReward(reward, block, counter);
      case TrialEvent.Retracted retracted -> retract(retracted, block, counter);
    };
  }

  /**
   * A trial that is not kept has most likely expired, so it is taken back as the retraction states
   * it.
   */
  private Result retract(TrialEvent.Retracted retracted, long block, Counter counter) {
    TrialEvent.Trial stated = retracted.trial();
    Optional<Entry> kept =
        entries.stream()
            .filter(
                entry -> entry.event instanceof TrialEvent.Trial trial && trial.hasArmOf(stated))
            .min(Comparator.comparingLong(entry -> Math.abs(entry.event.time() - stated.time())));
    boolean repeated =
        entries.stream()
            .anyMatch(entry ->
                entry.event instanceof TrialEvent.Retracted earlier
                    && isDuplicate(earlier.trial(), stated));
    if (repeated
        && kept.filter(entry -> isDuplicate((TrialEvent.Trial) entry.event, stated)).isEmpty()) {
      return Result.ABSORBED;
    }
    // Its rewards go with it, or they would make a success of the trial that corrects it.
    kept.ifPresent(gone ->
        entries.removeIf(entry ->
            entry.equals(gone)
                || (entry.event instanceof TrialEvent.PendingReward reward
                    && reward.matched()
                    && reward.names(stated))));
    if (entries.size() >= MOST_ENTRIES) {
      return Result.NO_ROOM;
    }
    counter.retract(kept.map(entry -> (TrialEvent.Trial) entry.event).orElse(stated));
    entries.removeIf(entry ->
        entry.event instanceof TrialEvent.Retracted earlier
            && isDuplicate(earlier.trial(), stated));
    return keep(retracted, block);
  }

  private boolean isDuplicate(TrialEvent.Trial one, TrialEvent.Trial other) {
    return one.hasArmOf(other)
        && Math.abs(one.time() - other.time()) <= attribution.window().toMillis();
  }

  private Result addTrial(TrialEvent.Trial trial, long block, Counter counter) {
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).event instanceof TrialEvent.Trial known && isDuplicate(known, trial)) {
        if (trial.time() != known.time()) {
          entries.set(i, entries.get(i).withDuplicateAt(trial.time()));
          changed = true;
        }
        long succeededAt =
            Math.min(meetRewards(known, entries.get(i)), trial.success() ? trial.time() : NEVER);
        if (succeededAt != NEVER) {
          flip(i, known, succeededAt, counter);
        }
        return Result.ABSORBED;
      }
    }
    if (entries.size() >= MOST_ENTRIES) {
      return Result.NO_ROOM;
    }
    long rewardedAt = meetRewards(trial, new Entry(block, trial));
    counter.countTrial(trial);
    if (rewardedAt != NEVER && !trial.success()) {
      counter.countReward(trial, rewardedAt);
    }
    return keep(rewardedAt != NEVER ? trial.succeeded() : trial, block);
  }

  /**
   * Shows a trial to the rewards that are waiting. Returns the time of the first that matches it,
   * if any does.
   */
  private long meetRewards(TrialEvent.Trial trial, Entry entry) {

    long first = NEVER;
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).event instanceof TrialEvent.PendingReward reward
          && reward.names(trial)
          && !isSpent(reward, entries.get(i).block, trial)
          && !isCreditedElsewhere(reward, trial)) {
        long delay = entry.delayOf(reward);
        first = attribution.matches(delay) ? Math.min(first, reward.time()) : first;
        replace(i, attribution.matches(delay) ? reward.withMatch() : reward.withMiss(delay));
      }
    }
    return first;
  }

  private Result addReward(TrialEvent.PendingReward arrived, long block, Counter counter) {
    TrialEvent.PendingReward reward = arrived;
    // The newest comes first, since a retried decision is the one that was shown.
    for (int i : newestFirst()) {
      if (entries.get(i).event instanceof TrialEvent.Trial trial && reward.names(trial)) {
        long delay = entries.get(i).delayOf(reward);
        if (attribution.matches(delay)) {
          if (!isCreditedElsewhere(reward, trial)) {
            flip(i, trial, reward.time(), counter);
          }
          reward = reward.withMatch();
        } else {
          reward = reward.withMiss(delay);
        }
      }
    }
    if (entries.size() >= MOST_ENTRIES) {
      return reward.matched() ? Result.ABSORBED : Result.NO_ROOM;
    }
    // Even a matched reward stays: another key's trial with this id may still be on its way.
    return keep(reward, block);
  }

  private Integer[] newestFirst() {
    Integer[] places = new Integer[entries.size()];
    Arrays.setAll(places, i -> places.length - 1 - i);
    Arrays.sort(places, Comparator.comparingLong(place -> -entries.get(place).lastSeen()));
    return places;
  }

  /**
   * A decision that is asked for again can choose another arm, and a click that names no arm must
   * not credit both.
   */
  private boolean isCreditedElsewhere(TrialEvent.PendingReward reward, TrialEvent.Trial trial) {
    return trial.decided()
        && reward.arm() == null
        && entries.stream()
            .anyMatch(entry ->
                entry.event instanceof TrialEvent.Trial other
                    && other.decided()
                    && other.success()
                    && other.key().equals(trial.key())
                    && !other.arm().equals(trial.arm())
                    && Math.abs(other.time() - trial.time()) <= attribution.window().toMillis());
  }

  private boolean isForgotten(Entry entry) {
    return entry.event instanceof TrialEvent.Trial trial
        && forgotten.covers(trial.key(), trial.arm(), entry.block);
  }

  /**
   * A reward that counted before a forget was deleted with its trial. One that is sent again may
   * overtake the forget, as it is on another topic, and only the records' timestamps can tell that.
   */
  private boolean isSpent(TrialEvent.PendingReward reward, long block, TrialEvent.Trial trial) {
    return reward.matched()
        && forgotten.covers(trial.key(), trial.arm(), block)
        && forgotten.since(trial.key(), trial.arm(), reward.writtenAt());
  }

  private void flip(int index, TrialEvent.Trial trial, long time, Counter counter) {
    if (!trial.success()) {
      replace(index, trial.succeeded());
      counter.countReward(trial, time);
    }
  }

  private void replace(int index, TrialEvent event) {
    changed |= !event.equals(entries.get(index).event);
    entries.set(index, entries.get(index).with(event));
  }

  private Result keep(TrialEvent event, long block) {
    entries.add(new Entry(block, event));
    changed = true;
    return Result.KEPT;
  }

  /** Drops what came in this block or earlier, and reports the rewards that never found a trial. */
  void dropThrough(long block, Consumer<TrialEvent.PendingReward> unmatched) {
    while (!entries.isEmpty() && entries.getFirst().block <= block) {
      changed = true;
      if (entries.removeFirst().event instanceof TrialEvent.PendingReward reward
          && !reward.matched()) {
        unmatched.accept(reward);
      }
    }
  }

  boolean isChanged() {
    return changed;
  }

  /** Returns true if a reward would be rejected were it to expire now. */
  boolean hasUnmatchedReward() {
    return entries.stream()
        .anyMatch(
            entry -> entry.event instanceof TrialEvent.PendingReward reward && !reward.matched());
  }

  byte[] toBytes() {
    Packer out = Packer.of(Format.TRIAL_ROW);
    entries.forEach(entry -> entry.write(out));
    return out.toBytes();
  }

  void saveTo(Table table) {
    if (changed) {
      table.put(Section.TRIALS.key(id), entries.isEmpty() ? null : toBytes());
    }
  }
}
