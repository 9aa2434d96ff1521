package dev.credence.engine;

import dev.credence.model.Rules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers up to which stamp a key or an arm was forgotten. A shard uses that to drop a trial that
 * was still on its way, and an attributor to let a forgotten trial's id count again.
 */
final class Forgotten {
  private static final int PAGE = 256;

  /** The latest forget of one key or arm. The first release stored no {@code writtenAt}. */
  private record Mark(long stamp, long madeAt, long writtenAt) {
    static final Mark NONE = new Mark(0, 0, 0);

    static Mark read(byte @Nullable [] row) {
      if (row == null) {
        return NONE;
      }
      Unpacker in = new Unpacker(Format.FORGET_MARK, row);
      return new Mark(in.number(), in.number(), in.hasMore() ? in.number() : 0);
    }

    byte[] toBytes() {
      return Packer.of(Format.FORGET_MARK).number(stamp).number(madeAt).number(writtenAt).toBytes();
    }

    Mark latest(Mark other) {
      return new Mark(
          Math.max(stamp, other.stamp),
          Math.max(madeAt, other.madeAt),
          Math.max(writtenAt, other.writtenAt));
    }
  }

  private final Table table;

  /** A mark must outlast every trial that it covers. */
  private final long lifetime;

  /** Most installations never forget, and should not pay two lookups for every delta. */
  private boolean any;

  private long sweepDue;
  private byte @Nullable [] sweptTo;

  Forgotten(Rules rules, Table table, long now) {
    this.table = table;
    lifetime = 2 * rules.attribution().retention().toMillis();
    sweepDue = now;
    any = !page().isEmpty();
  }

  void mark(Forgetting forget, long now) {
    byte[] rowKey =
        forget.arm() == null
            ? Section.FORGOTTEN.key(forget.key())
            : Section.FORGOTTEN.key(forget.key(), forget.arm());
    table.put(
        rowKey,
        new Mark(forget.stamp(), now, forget.writtenAt())
            .latest(Mark.read(table.get(rowKey)))
            .toBytes());
    any = true;
  }

  /** Returns true if an arm's evidence with this stamp was read before a forget of the arm. */
  boolean covers(String key, String arm, long stamp) {
    return stamp != Change.UNSTAMPED && stamp <= markOf(key, arm).stamp;
  }

  /** Returns true if the arm was forgotten by a record that was written after this time. */
  boolean since(String key, String arm, long writtenAt) {
    return writtenAt < markOf(key, arm).writtenAt;
  }

  private Mark markOf(String key, String arm) {
    return any
        ? Mark.read(table.get(Section.FORGOTTEN.key(key)))
            .latest(Mark.read(table.get(Section.FORGOTTEN.key(key, arm))))
        : Mark.NONE;
  }

  /** Returns the earliest time at which {@link #sweep} has work. */
  long nextSweep() {
    return any ? sweepDue : Long.MAX_VALUE;
  }

  /** Deletes a few of the old marks. Returns false if there is nothing that can be done now. */
  boolean sweep(long now, Progress progress) {
    if (nextSweep() > now || !progress.reached(sweepDue)) {
      return false;
    }
    List<Table.Row> rows = page();
    for (Table.Row row : rows) {
      if (Mark.read(row.value()).madeAt < sweepDue - lifetime) {
        table.put(row.key(), null);
      }
    }
    sweptTo = rows.isEmpty() ? null : rows.get(rows.size() - 1).key();
    if (rows.isEmpty()) {
      any = !page().isEmpty();
      sweepDue = now + lifetime;
    }
    return true;
  }

  private List<Table.Row> page() {
    return Section.scan(table, Section.FORGOTTEN.key(), sweptTo, PAGE);
  }
}
