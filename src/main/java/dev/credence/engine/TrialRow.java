package dev.credence.engine;

import dev.credence.model.Attribution;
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
    void count(Sighting.Trial trial, long successes, long trials);
  }

  /** What became of a sighting. */
  enum Result {
    KEPT,
    ABSORBED,
    NO_ROOM
  }

  /** A sighting, with the number of the block that brought it. */
  private record Entry(long block, Sighting sighting) {}

  private final List<Entry> entries;
  private final String id;
  private final Attribution attribution;
  private final Forgotten forgotten;
  private boolean changed;

  TrialRow(String id, byte @Nullable [] stored, Attribution attribution, Forgotten forgotten) {
    this.id = id;
    this.attribution = attribution;
    this.forgotten = forgotten;
    entries =
        stored == null
            ? new ArrayList<>()
            : new Unpacker(Format.TRIAL_ROW, stored)
                .rest(in -> new Entry(in.number(), Sighting.read(id, in)));
  }

  /** Takes a trial that is already counted, and stored in a block. */
  void adopt(Sighting trial, long block) {
    entries.add(new Entry(block, trial));
  }

  Result add(Sighting sighting, long block, Counter counter) {
    if (isForgotten(sighting)) {
      return Result.ABSORBED;
    }
    changed |= entries.removeIf(entry -> isForgotten(entry.sighting));
    return sighting instanceof Sighting.Trial trial
        ? addTrial(trial, block, counter)
        : addClaim((Sighting.Claim) sighting, block, counter);
  }

  private Result addTrial(Sighting.Trial trial, long block, Counter counter) {
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).sighting instanceof Sighting.Trial known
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
      if (entries.get(i).sighting instanceof Sighting.Claim claim
          && claim.names(trial)
          && !isSpent(claim, trial)) {
        long delay = claim.time() - trial.time();
        success |= attribution.matches(delay);
        replace(i, attribution.matches(delay) ? claim.withMatch() : claim.withMiss(delay));
      }
    }
    counter.count(trial, success ? 1 : 0, 1);
    return keep(success ? trial.succeeded() : trial, block);
  }

  private Result addClaim(Sighting.Claim arrived, long block, Counter counter) {
    Sighting.Claim claim = arrived;
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).sighting instanceof Sighting.Trial trial && claim.names(trial)) {
        long delay = claim.time() - trial.time();
        if (attribution.matches(delay)) {
          flip(i, trial, counter);
          claim = claim.withMatch();
        } else {
          claim = claim.withMiss(delay);
        }
      }
    }
    if (entries.size() >= MOST_ENTRIES) {
      return claim.matched() ? Result.ABSORBED : Result.NO_ROOM;
    }
    // Even a matched reward stays: another key's trial with this id may still be on its way.
    return keep(claim, block);
  }

  private boolean isForgotten(Sighting sighting) {
    return sighting instanceof Sighting.Trial trial
        && forgotten.covers(trial.key(), trial.arm(), trial.stamp());
  }

  /**
   * A reward that counted before a forget was deleted with its trial. The records' timestamps
   * decide what came before, because a reward that is sent again may overtake the forget.
   */
  private boolean isSpent(Sighting.Claim claim, Sighting.Trial trial) {
    return claim.matched() && forgotten.since(trial.key(), trial.arm(), claim.writtenAt());
  }

  private void flip(int index, Sighting.Trial trial, Counter counter) {
    if (!trial.success()) {
      replace(index, trial.succeeded());
      counter.count(trial, 1, 0);
    }
  }

  private void replace(int index, Sighting sighting) {
    entries.set(index, new Entry(entries.get(index).block, sighting));
    changed = true;
  }

  private Result keep(Sighting sighting, long block) {
    entries.add(new Entry(block, sighting));
    changed = true;
    return Result.KEPT;
  }

  /** Drops what came in this block or earlier, and reports the rewards that never found a trial. */
  void dropThrough(long block, Consumer<Sighting.Claim> unmatched) {
    while (!entries.isEmpty() && entries.get(0).block <= block) {
      changed = true;
      if (entries.remove(0).sighting instanceof Sighting.Claim claim && !claim.matched()) {
        unmatched.accept(claim);
      }
    }
  }

  /** Returns true if there was a change to save. */
  boolean saveTo(Table table) {
    if (changed) {
      Packer out = Packer.of(Format.TRIAL_ROW);
      entries.forEach(entry -> entry.sighting.write(out.number(entry.block)));
      table.put(Section.TRIALS.key(id), entries.isEmpty() ? null : out.toBytes());
    }
    return changed;
  }
}
