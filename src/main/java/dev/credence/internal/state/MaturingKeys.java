package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.StableHash;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys whose trials are still maturing, stored by when each is to be looked at again. */
final class MaturingKeys {
  private static final int KEYS_IN_A_ROW = 64;
  private static final long FINEST_MILLIS = 128;
  private static final long NEVER = Long.MAX_VALUE;

  /**
   * A key as it was. If its stamp has changed since, it has been queued again or needs no further
   * look.
   */
  record Entry(String key, long stamp) {}

  private final Table table;
  private final Map<Long, List<Entry>> unwritten = new HashMap<>();
  private long nextDue;

  MaturingKeys(Table queues) {
    table = queues;
    nextDue = dueOf(rowsFrom(0), 0);
  }

  /** Queues a key. {@link #flush} must follow. */
  void add(KeyState state, long time, long now) {
    // Times are rounded up by a little of the wait, so that many keys share a row.
    long step = Long.highestOneBit(Math.max(FINEST_MILLIS, (time - now) / 16));
    long due = time + Math.floorMod(-time, step);
    List<Entry> entries = unwritten.computeIfAbsent(due, _ -> new ArrayList<>());
    entries.add(new Entry(state.key(), state.stamp()));
    if (entries.size() == KEYS_IN_A_ROW) {
      write(due, requireNonNull(unwritten.remove(due)));
    }
  }

  void flush() {
    unwritten.forEach(this::write);
    unwritten.clear();
  }

  private void write(long due, List<Entry> entries) {
    long distinction = StableHash.of(entries.getFirst().stamp, entries.getFirst().key);
    while (table.get(rowKey(due, distinction)) != null) {
      distinction++;
    }
    table.put(
        rowKey(due, distinction),
        Packer.of(Format.MATURING)
            .list(entries, (entry, out) -> out.text(entry.key).number(entry.stamp))
            .toBytes());
    nextDue = Math.min(nextDue, due);
  }

  long nextDue() {
    return nextDue;
  }

  /** Takes some keys that are due by a time off the queue. */
  List<Entry> takeDue(long time) {
    if (nextDue > time) {
      return List.of();
    }
    List<Table.Row> rows = rowsFrom(nextDue);
    table.put(rows.getFirst().key(), null);
    nextDue = dueOf(rows, 1);
    return new Unpacker(Format.MATURING, rows.getFirst().value())
        .list(in -> new Entry(in.text(), in.number()));
  }

  /** Starting at a known time spares stepping over all the rows that have been deleted. */
  private List<Table.Row> rowsFrom(long due) {
    return table.range(rowKey(due, 0), rowKey(NEVER, 0), 2);
  }

  private static long dueOf(List<Table.Row> rows, int index) {
    return index < rows.size() ? ByteBuffer.wrap(rows.get(index).key()).getLong(1) : NEVER;
  }

  private static byte[] rowKey(long due, long distinction) {
    return ByteBuffer.allocate(1 + 2 * Long.BYTES)
        .put(Section.MATURING.key())
        .putLong(due)
        .putLong(distinction)
        .array();
  }
}
