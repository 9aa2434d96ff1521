package dev.credence.internal.attribution;

import dev.credence.internal.ingest.TrialEvent;
import dev.credence.internal.model.AttributionWindow;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The trials and rewards that share one id, and the rules by which they meet. */
final class TrialRow {
  /** Keeps a row under 1 MB, and the work for one event small. */
  static final int MOST_ENTRIES = 500;

  /** Takes what a sighting adds to the counts. */
  interface Counter {
    void count(TrialEvent.Trial trial, long successes, long trials);
  }

  /** What became of a sighting. */
  enum Result {
    KEPT,
    ABSORBED,
    NO_ROOM
  }

  /** A sighting, with the number of the block that brought it. */
  private record Entry(long block, TrialEvent event) {}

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
            : new Unpacker(Format.TRIAL_ROW, stored)
                .rest(in -> new Entry(in.number(), TrialEvent.read(id, in)));
  }

  /** Takes a trial that is already counted, and stored in a block. */
  void adopt(TrialEvent trial, long block) {
    entries.add(new Entry(block, trial));
  }

  Result add(TrialEvent event, long block, Counter counter) {
    if (isForgotten(event)) {
      return Result.ABSORBED;
    }
    changed |= entries.removeIf(entry -> isForgotten(entry.event));
    return event.match(
        trial -> addTrial(trial, block, counter), reward -> addReward(reward, block, counter));
  }

  private Result addTrial(TrialEvent.Trial trial, long block, Counter counter) {
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).event instanceof TrialEvent.Trial known
          && known.key().equals(trial.key())
          && known.arm().equals(trial.arm())
          && Math.abs(known.time() - trial.time()) <= attribution.window().toMillis()) {
        if (trial.success()) {
          flip(i, known, counter);
        }
        return Result.ABSORBED;
      }
    }
    if (entries.size() >= MOST_ENTRIES) {
      return Result.NO_ROOM;
    }
    boolean success = trial.success();
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).event instanceof TrialEvent.PendingReward reward
          && reward.names(trial)
          && !isSpent(reward, trial)) {
        long delay = reward.time() - trial.time();
        success |= attribution.matches(delay);
        replace(i, attribution.matches(delay) ? reward.withMatch() : reward.withMiss(delay));
      }
    }
    counter.count(trial, success ? 1 : 0, 1);
    return keep(success ? trial.succeeded() : trial, block);
  }

  private Result addReward(TrialEvent.PendingReward arrived, long block, Counter counter) {
    TrialEvent.PendingReward reward = arrived;
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).event instanceof TrialEvent.Trial trial && reward.names(trial)) {
        long delay = reward.time() - trial.time();
        if (attribution.matches(delay)) {
          flip(i, trial, counter);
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

  private boolean isForgotten(TrialEvent event) {
    return event instanceof TrialEvent.Trial trial
        && forgotten.covers(trial.key(), trial.arm(), trial.readOrder());
  }

  /**
   * A reward that counted before a forget was deleted with its trial. The records' timestamps
   * decide what came before, because a reward that is sent again may overtake the forget.
   */
  private boolean isSpent(TrialEvent.PendingReward reward, TrialEvent.Trial trial) {
    return reward.matched() && forgotten.since(trial.key(), trial.arm(), reward.writtenAt());
  }

  private void flip(int index, TrialEvent.Trial trial, Counter counter) {
    if (!trial.success()) {
      replace(index, trial.succeeded());
      counter.count(trial, 1, 0);
    }
  }

  private void replace(int index, TrialEvent event) {
    entries.set(index, new Entry(entries.get(index).block, event));
    changed = true;
  }

  private Result keep(TrialEvent event, long block) {
    entries.add(new Entry(block, event));
    changed = true;
    return Result.KEPT;
  }

  /** Drops what came in this block or earlier, and reports the rewards that never found a trial. */
  void dropThrough(long block, Consumer<TrialEvent.PendingReward> unmatched) {
    while (!entries.isEmpty() && entries.get(0).block <= block) {
      changed = true;
      if (entries.remove(0).event instanceof TrialEvent.PendingReward reward && !reward.matched()) {
        unmatched.accept(reward);
      }
    }
  }

  /** Returns true if there was a change to save. */
  boolean saveTo(Table table) {
    if (changed) {
      Packer out = Packer.of(Format.TRIAL_ROW);
      entries.forEach(entry -> entry.event.write(out.number(entry.block)));
      table.put(Section.TRIALS.key(id), entries.isEmpty() ? null : out.toBytes());
    }
    return changed;
  }
}
