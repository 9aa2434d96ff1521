package dev.credence.internal.attribution;

import dev.credence.internal.ingest.ShuffleBatch;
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
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where trials and rewards wait.
 *
 * <p>Most trials are seen once and never rewarded, and a row for each would be most of the cost of
 * attribution. So they are written in blocks, in order of arrival, and expire a block at a time; an
 * {@link IdIndex} finds them. An id that is seen again gets a {@link TrialRow}. That is nearly
 * always for its one reward, so the row too is written in a block. Only one that changes again, or
 * holds a reward that is waiting, is stored under its id; the current block then refers to it, so
 * that it expires too. When the index is full, all new ids are stored in that way, which is slower
 * and needs no heap.
 */
final class TrialStore {
  private static final int BLOCK_ENTRIES = 64;
  private static final int PREFETCHED_IDS = 64;

  /** This is room enough for a block with the usual ids and keys. */
  private static final int BLOCK_BYTES = 64 * BLOCK_ENTRIES;

  /** Where an id's row was kept. */
  private enum Place {
    NONE,
    BLOCK,
    TABLE
  }

  private record Found(TrialRow row, Place place) {}

  private final Table table;
  private final AttributionWindow attribution;
  private final ForgottenKeys forgotten;
  private final StoredQueue blocks;
  private final IdIndex index;
  private final List<BlockEntry> openBlock = new ArrayList<>();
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
      for (BlockEntry entry : entriesOf(block)) {
        // Nothing but the index can find what lies in a block.
        index.add(
            ShuffleBatch.hashWithinPartition(entry.id()),
            block,
            !(entry instanceof BlockEntry.Reference));
        size++;
      }
    }
  }

  /** Adds events in order, and reports those whose id has too many entries already. */
  void add(
      List<TrialEvent> events, long now, TrialRow.Counter counter, Consumer<TrialEvent> noRoom) {
    long[] hashes = new long[events.size()];
    Arrays.setAll(hashes, i -> ShuffleBatch.hashWithinPartition(events.get(i).id()));
    for (int i = 0; i < hashes.length; i++) {
      if (i % PREFETCHED_IDS == 0) {
        index.prefetch(hashes, i, Math.min(hashes.length, i + PREFETCHED_IDS));
      }
      if (!add(events.get(i), hashes[i], now, counter)) {
        noRoom.accept(events.get(i));
      }
    }
    closeBlock(now);
    blocks.saveBounds();
  }

  private boolean add(TrialEvent event, long hash, long now, TrialRow.Counter counter) {
    String id = event.id();
    List<Long> candidates = index.blocksOf(hash);
    boolean isNew = candidates.isEmpty() && index.isComplete();
    if (isNew && event instanceof TrialEvent.Trial trial && index.add(hash, blocks.next(), false)) {
      counter.countTrial(trial);
      append(new BlockEntry.LoneTrial(trial), now);
      return true;
    }
    Found found = find(id, candidates);
    TrialRow row = found.row;
    TrialRow.Result result = row.add(event, blocks.next(), counter);
    if (row.isChanged()) {
      if (found.place == Place.NONE
          && !row.hasUnmatchedReward()
          && index.add(hash, blocks.next(), false)) {
        append(new BlockEntry.FirstRow(id, row.toBytes()), now);
      } else {
        row.saveTo(table);
        if (found.place != Place.TABLE || result == TrialRow.Result.KEPT) {
          index.add(hash, blocks.next(), false);
          append(new BlockEntry.Reference(id), now);
        }
      }
    }
    return result != TrialRow.Result.NO_ROOM;
  }

  private Found find(String id, List<Long> candidates) {
    // An id with one place in a complete index is nearly always a lone trial, so its block is read
    // first.
    Found stored = index.isComplete() && candidates.size() <= 1 ? null : inTable(id);
    if (stored != null) {
      return stored;
    }
    TrialRow fresh = rowOf(id, null);
    for (long block : new TreeSet<>(candidates).tailSet(blocks.first())) {
      for (BlockEntry entry : entriesOf(block)) {
        Found found = entry.id().equals(id) ? follow(entry, block, fresh) : null;
        if (found != null) {
          return found;
        }
      }
    }
    return new Found(fresh, Place.NONE);
  }

  /** Returns the row that an entry holds or refers to. A lone trial joins the fresh row instead. */
  private @Nullable Found follow(BlockEntry entry, long block, TrialRow fresh) {
    return switch (entry) {
      case BlockEntry.LoneTrial(TrialEvent trial) -> {
        fresh.adopt(trial, block);
        yield null;
      }
      case BlockEntry.FirstRow(String id, byte[] row) -> new Found(rowOf(id, row), Place.BLOCK);
      // A forget can have emptied the row before its last reference expires.
      case BlockEntry.Reference(String id) -> inTable(id);
    };
  }

  private @Nullable Found inTable(String id) {
    byte[] row = storedRow(id);
    return row == null ? null : new Found(rowOf(id, row), Place.TABLE);
  }

  private byte @Nullable [] storedRow(String id) {
    return table.get(Section.TRIALS.key(id));
  }

  private TrialRow rowOf(String id, byte @Nullable [] stored) {
    return new TrialRow(id, stored, attribution, forgotten);
  }

  private void append(BlockEntry entry, long now) {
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
    for (BlockEntry entry : entriesOf(block)) {
      if (entry instanceof BlockEntry.Reference(String id)) {
        TrialRow row = rowOf(id, storedRow(id));
        row.dropThrough(block, unmatched);
        row.saveTo(table);
      }
      size--;
    }
    blocks.removeBefore(block + 1);
    index.dropThrough(block);
  }

  private List<BlockEntry> entriesOf(long block) {
    if (block == blocks.next()) {
      return openBlock;
    }
    Unpacker in = new Unpacker(Format.TRIAL_BLOCK, blocks.get(block));
    in.number();
    return in.rest(BlockEntry::read);
  }
}
