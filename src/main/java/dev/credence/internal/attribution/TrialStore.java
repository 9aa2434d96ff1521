package dev.credence.internal.attribution;

import dev.credence.internal.ingest.TrialEvent;
import dev.credence.internal.model.AttributionWindow;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.StoredQueue;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where trials and rewards wait.
 *
 * <p>Most trials are seen once and never rewarded, and a row for each would be most of the cost of
 * attribution. So they are written in blocks, in order of arrival, and expire a block at a time; an
 * {@link IdIndex} finds them. An id that is seen again moves to a {@link TrialRow} of its own,
 * which the current block refers to so that it expires too. When the index is full, new ids go
 * straight to rows: that is slower, and needs no heap.
 */
final class TrialStore {
  private static final int BLOCK_ENTRIES = 64;
  private static final int PREFETCHED_IDS = 64;

  /** This is room enough for a block whose ids are UUIDs. */
  private static final int BLOCK_BYTES = 64 * BLOCK_ENTRIES;

  /** A lone trial or, with none, a reference to the id's row. */
  private record Entry(String id, @Nullable TrialEvent lone) {
    void write(Packer out) {
      out.text(id).flag(lone != null);
      if (lone != null) {
        lone.write(out);
      }
    }

    static Entry read(Unpacker in) {
      String id = in.text();
      return new Entry(id, in.flag() ? TrialEvent.read(id, in) : null);
    }
  }

  private final Table table;
  private final AttributionWindow attribution;
  private final ForgottenKeys forgotten;
  private final StoredQueue blocks;
  private final IdIndex index;
  private final List<Entry> openBlock = new ArrayList<>();
  private final long openedAt;

  private long size;

  TrialStore(
      Table table,
      AttributionWindow attribution,
      ForgottenKeys forgotten,
      long heapBudget,
      long now) {
    this.table = table;
    this.attribution = attribution;
    this.forgotten = forgotten;
    blocks = new StoredQueue(table, Section.ARRIVALS);
    index = new IdIndex(heapBudget);
    openedAt = now;

    for (long block = blocks.first(); block < blocks.next(); block++) {
      for (Entry entry : entriesOf(block)) {
        // Nothing but the index can find a lone trial.
        index.add(IdIndex.hash(entry.id), block, entry.lone != null);
        size++;
      }
    }
  }

  /** Adds events in order, and reports those whose id has too many entries already. */
  void add(
      List<TrialEvent> events, long now, TrialRow.Counter counter, Consumer<TrialEvent> noRoom) {
    long firstBlock = blocks.next();
    long[] hashes = new long[events.size()];
    Arrays.setAll(hashes, i -> IdIndex.hash(events.get(i).id()));
    for (int i = 0; i < hashes.length; i++) {
      if (i % PREFETCHED_IDS == 0) {
        index.prefetch(hashes, i, Math.min(hashes.length, i + PREFETCHED_IDS));
      }
      if (!add(events.get(i), hashes[i], now, counter)) {
        noRoom.accept(events.get(i));
      }
    }
    closeBlock(now);
    if (blocks.next() > firstBlock) {
      blocks.saveBounds();
    }
  }

  private boolean add(TrialEvent event, long hash, long now, TrialRow.Counter counter) {
    String id = event.id();
    List<Long> candidates = index.blocksOf(hash);
    boolean isNew = candidates.isEmpty() && index.isComplete();
    if (isNew && event instanceof TrialEvent.Trial trial && index.add(hash, blocks.next(), false)) {
      counter.countTrial(trial);
      append(new Entry(id, trial), now);
      return true;
    }
    byte[] stored = isNew ? null : table.get(Section.TRIALS.key(id));
    TrialRow row = new TrialRow(id, stored, attribution, forgotten);
    if (stored == null) {
      candidates.stream()
          .distinct()
          .filter(block -> block >= blocks.first())
          .forEach(block -> adoptLoneTrial(id, block, row));
    }
    TrialRow.Result result = row.add(event, blocks.next(), counter);
    if (row.saveTo(table) && (stored == null || result == TrialRow.Result.KEPT)) {
      index.add(hash, blocks.next(), false);
      append(new Entry(id, null), now);
    }
    return result != TrialRow.Result.NO_ROOM;
  }

  private void adoptLoneTrial(String id, long block, TrialRow row) {
    for (Entry entry : entriesOf(block)) {
      if (entry.lone != null && entry.id.equals(id)) {
        row.adopt(entry.lone, block);
      }
    }
  }

  private void append(Entry entry, long now) {
    openBlock.add(entry);
    size++;
    if (openBlock.size() == BLOCK_ENTRIES) {
      closeBlock(now);
    }
  }

  private void closeBlock(long now) {
    if (!openBlock.isEmpty()) {
      Packer out = Packer.of(Format.TRIAL_BLOCK).reserve(BLOCK_BYTES).number(now);
      openBlock.forEach(entry -> entry.write(out));
      blocks.append(out.toBytes());
      openBlock.clear();
    }
  }

  /** Returns the number of the newest block that has been written, or 0. */
  long lastBlock() {
    return blocks.next() - 1;
  }

  long size() {
    return size;
  }

  /** Returns when the oldest block was written, if there is one. */
  OptionalLong oldestArrival() {
    if (blocks.isEmpty()) {
      return OptionalLong.empty();
    }
    long written = new Unpacker(Format.TRIAL_BLOCK, blocks.get(blocks.first())).number();
    // A block that a fast clock dated would otherwise hold up the expiry of all that follow it.
    return OptionalLong.of(blocks.firstIsInherited() ? Math.min(written, openedAt) : written);
  }

  /** Drops the oldest block, and reports the rewards in it that never found a trial. */
  void dropOldest(Consumer<TrialEvent.PendingReward> unmatched) {
    long block = blocks.first();
    for (Entry entry : entriesOf(block)) {
      if (entry.lone == null) {
        TrialRow row =
            new TrialRow(entry.id, table.get(Section.TRIALS.key(entry.id)), attribution, forgotten);
        row.dropThrough(block, unmatched);
        row.saveTo(table);
      }
      size--;
    }
    blocks.removeBefore(block + 1);
    index.dropThrough(block);
  }

  private List<Entry> entriesOf(long block) {
    if (block == blocks.next()) {
      return openBlock;
    }
    Unpacker in = new Unpacker(Format.TRIAL_BLOCK, blocks.get(block));
    in.number();
    return in.rest(Entry::read);
  }
}
