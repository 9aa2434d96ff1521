package dev.credence.internal.pooling;

import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.PoolMessage;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.learning.DelayCounts;
import dev.credence.internal.learning.Lesson;
import dev.credence.internal.model.Model;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.List;

/**
 * Keeps one shard's lesson for one model, and sends it when it has changed.
 *
 * <p>The delays are stored now and then, as a key is, and the journal restores what came since. The
 * sample is not stored, because the keys are.
 */
final class LessonWriter {
  /** All the shards together sample this many distinct arms. */
  private static final int SAMPLED_ARMS = 4096;

  private static final int FEWEST_SAMPLED_ARMS = 8;

  private static final long BURST_MILLIS = 100;
  private static final long NEVER = Long.MAX_VALUE;

  private final Model model;
  private final Table table;
  private final int partition;
  private final int partitions;
  private final long window;
  private final Observer observer;
  private long lastEntry;
  private final long storedEntry;
  private long firstUnstoredEntry = NEVER;
  private long due = NEVER;
  private long restsUntil;

  LessonWriter(Model model, Table table, int partition, int partitions, long window, long now) {
    this.model = model;
    this.table = table;
    this.partition = partition;
    this.partitions = partitions;
    this.window = window;
    byte[] row = table.get(Section.DELAY_COUNTS.key(model.poolName()));
    Unpacker in = row == null ? null : new Unpacker(Format.DELAY_COUNTS, row);
    storedEntry = in == null ? 0 : in.number();
    observer =
        new Observer(
            model,
            Math.max(FEWEST_SAMPLED_ARMS, SAMPLED_ARMS / partitions),
            in == null ? new DelayCounts() : DelayCounts.read(in, now));
    // The last run may have ended before it could send, or have had other settings.
    if (hasLesson()) {
      changed(now);
    }
  }

  private boolean hasLesson() {
    return model.learnsPrior() || hasRewards();
  }

  boolean hasRewards() {
    return observer.delays().rewards() > 0;
  }

  /** Returns true if the model has alerts that should wait for its first pool. */
  boolean holdsAlerts(Pools pools) {
    return !model.alerts().isEmpty() && observer.hasKeys() && pools.of(model).keys() == 0;
  }

  void count(Change.Delta delta, long entry, long now) {
    if (entry > storedEntry) {
      observer.count(delta);
      if (hasRewards()) {
        firstUnstoredEntry = Math.min(firstUnstoredEntry, entry);
        lastEntry = entry;
        changed(now);
      }
    }
  }

  void see(KeyState state, long now) {
    if (observer.see(state)) {
      changed(now);
    }
  }

  private void changed(long now) {
    due = Math.min(due, Math.max(now + BURST_MILLIS, restsUntil));
  }

  long due() {
    return due;
  }

  long firstUnstoredEntry() {
    return firstUnstoredEntry;
  }

  /** Stores the delays, and sends the lesson unless its sample is still being gathered. */
  void write(long inputReadTo, boolean sampleIsComplete, long now, ShuffleBatch.Sink shards) {
    // After a start the shard has yet to find out how far the input has been read.
    long readTo = Math.max(inputReadTo, observer.delays().clock());
    Lesson lesson = observer.lesson(readTo, window, Observer.KEPT_REWARDS / partitions);
    if (firstUnstoredEntry != NEVER) {
      Packer out = Packer.of(Format.DELAY_COUNTS).number(lastEntry);
      observer.delays().write(out);
      table.put(Section.DELAY_COUNTS.key(model.poolName()), out.toBytes());
      firstUnstoredEntry = NEVER;
    }
    restsUntil = now + Pooling.restAfter(lesson.size() * partitions);
    if (model.learnsPrior() && !sampleIsComplete) {
      due = restsUntil;
      return;
    }
    if (hasLesson()) {
      ShuffleBatch.LESSONS.send(
          List.of(new PoolMessage(model.poolName(), partition, lesson.toBytes())),
          partitions,
          shards);
    }
    // Rewards that do not come say something too, until the newest trial is as old as the window.
    long quietFor = readTo - observer.delays().newestTrial();
    due = hasRewards() && quietFor < window ? Math.max(restsUntil, now + quietFor / 4) : NEVER;
  }
}
