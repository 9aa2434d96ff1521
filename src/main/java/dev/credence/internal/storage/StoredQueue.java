package dev.credence.internal.storage;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;

/** A queue in a table. Entries are numbered from 1, and a number is never used again. */
public final class StoredQueue {
  private final Table table;
  private final Section section;
  private final long firstOwn;
  private long first = 1;
  private long next = 1;
  private boolean boundsMoved;

  public StoredQueue(Table table, Section section) {
    this.table = table;
    this.section = section;
    // Stored bounds spare a scan, which would have to step over every deleted entry.
    byte[] bounds = table.get(section.key());
    if (bounds != null) {
      Unpacker in = new Unpacker(Format.QUEUE_BOUNDS, bounds);
      first = in.number();
      next = in.number();
    }
    firstOwn = next;
  }

  /**
   * Returns true if the first entry was stored before this queue was opened, by a run whose clock
   * may have been wrong.
   */
  public boolean firstIsInherited() {
    return first < firstOwn;
  }

  public long first() {
    return first;
  }

  public long next() {
    return next;
  }

  public boolean isEmpty() {
    return first == next;
  }

  public byte[] get(long number) {
    return requireNonNull(table.get(key(number)), "a queued entry is missing from the store");
  }

  public void add(byte[] entry) {
    append(entry);
    saveBounds();
  }

  /** Adds one of several entries. Call {@link #saveBounds} after the last. */
  public void append(byte[] entry) {
    table.put(key(next++), entry);
    boundsMoved = true;
  }

  public void replaceFirst(byte[] entry) {
    table.put(key(first), entry);
  }

  public void removeBefore(long number) {
    while (first < number) {
      table.put(key(first++), null);
      boundsMoved = true;
    }
    saveBounds();
  }

  public void saveBounds() {
    if (boundsMoved) {
      table.put(section.key(), Packer.of(Format.QUEUE_BOUNDS).number(first).number(next).toBytes());
      boundsMoved = false;
    }
  }

  private byte[] key(long number) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(section.key()).putLong(number).array();
  }
}
