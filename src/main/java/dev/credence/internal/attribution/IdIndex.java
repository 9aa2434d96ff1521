package dev.credence.internal.attribution;

import java.util.ArrayList;
import java.util.List;

/**
 * Says in which blocks an id may lie, at about 12 bytes an id. It is a series of hash tables, each
 * dropped with its last block. Past its budget it takes no more, and says that it is incomplete.
 */
final class IdIndex {
  private static final int FEWEST_SLOTS = 1 << 14;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  /**
   * One hash table, with linear probing. A slot holds half of an id's hash, and how far the id's
   * block lies after the table's first block.
   */
  private static final class Generation {
    final long[] slots;
    final long firstBlock;
    long lastBlock;
    int room;

    Generation(int size, long firstBlock) {
      slots = new long[size];
      room = size / 4 * 3;
      this.firstBlock = firstBlock;
    }

    int home(long hash) {
      return (int) (((hash & LOW_HALF) * slots.length) >>> Integer.SIZE);
    }

    int after(int slot) {
      return slot + 1 == slots.length ? 0 : slot + 1;
    }
  }

  private final long mostSlots;
  private final List<Generation> generations = new ArrayList<>();

  /** The last block with an id that was left out, while that block is kept; otherwise 0. */
  private long lastUnindexed;

  private boolean anyDropped;

  /** Keeping this stops the compiler from leaving out the reads of {@link #prefetch}. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  IdIndex(long budgetBytes) {
    mostSlots = budgetBytes / Long.BYTES;
  }

  /** Returns false if there was no room. */
  boolean add(long hash, long block, boolean evenPastTheBudget) {
    if (generations.isEmpty() || generations.getLast().room == 0) {
      long slots = generations.stream().mapToLong(generation -> generation.slots.length).sum();
      if (slots >= mostSlots && !evenPastTheBudget) {
        lastUnindexed = block;
        return false;
      }
      // Every table costs each new id a look-up, so they grow quickly until the first ids expire.
      // From then on a new one is half the size of all the others, which makes no growth under a
      // steady load.
      long wanted =
          anyDropped ? slots / 2 : Math.min(3 * slots, Math.max(slots / 2, mostSlots - slots));
      // Where the heap is large, starting larger saves a table or two.
      long fewest = Math.clamp(mostSlots / 32, FEWEST_SLOTS, 1 << 19);
      generations.add(new Generation((int) Math.clamp(wanted, fewest, 1 << 24), block));
    }
    Generation newest = generations.getLast();
    int slot = newest.home(hash);
    while (newest.slots[slot] != 0) {
      slot = newest.after(slot);
    }
    newest.slots[slot] = (hash & ~LOW_HALF) | (block - newest.firstBlock + 1);
    newest.room--;
    newest.lastBlock = block;
    return true;
  }

  /**
   * Draws the slots of some ids into the CPU's cache. Nearly every look-up waits for memory, and in
   * a loop that does nothing else, many wait at once.
   */
  void prefetch(long[] hashes, int from, int to) {
    for (Generation generation : generations) {
      long sum = 0;
      for (int i = from; i < to; i++) {
        sum += generation.slots[generation.home(hashes[i])];
      }
      prefetched += sum;
    }
  }

  /** Returns the blocks that may hold an id. For a new id there are nearly always none. */
  List<Long> blocksOf(long hash) {
    List<Long> blocks = List.of();
    for (Generation generation : generations) {
      for (int slot = generation.home(hash);
          generation.slots[slot] != 0;
          slot = generation.after(slot)) {
        if (((generation.slots[slot] ^ hash) & ~LOW_HALF) == 0) {
          blocks = blocks.isEmpty() ? new ArrayList<>() : blocks;
          blocks.add(generation.firstBlock + (generation.slots[slot] & LOW_HALF) - 1);
        }
      }
    }
    return blocks;
  }

  boolean isComplete() {
    return lastUnindexed == 0;
  }

  void dropThrough(long block) {
    anyDropped = true;
    generations.removeIf(generation -> generation.lastBlock <= block);
    lastUnindexed = lastUnindexed > block ? lastUnindexed : 0;
  }
}
