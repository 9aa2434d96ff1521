package dev.credence.internal.attribution;

import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.ForgetNotice;
import dev.credence.internal.model.Rules;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how far a key or an arm was forgotten, in some order of arrival. An attributor goes by
 * the numbers of its blocks, and lets the ids in those count again. A shard goes by the first
 * release's read orders, and drops what that release left on its way.
 */
public final class ForgottenKeys {
  private static final int PAGE = 256;

  /** The latest forget of one key or arm. The first release stored no {@code writtenAt}. */
  private record LastForget(long order, long madeAt, long writtenAt) {
    static final LastForget NONE = new LastForget(0, 0, 0);

    static LastForget read(byte @Nullable [] row) {
      if (row == null) {
        return NONE;
      }
      Unpacker in = new Unpacker(Format.LAST_FORGET, row);
      return new LastForget(in.number(), in.number(), in.hasMore() ? in.number() : 0);
    }

    byte[] toBytes() {
      return Packer.of(Format.LAST_FORGET).number(order).number(madeAt).number(writtenAt).toBytes();
    }

    LastForget latest(LastForget other) {
      return new LastForget(
          Math.max(order, other.order),
          Math.max(madeAt, other.madeAt),
          Math.max(writtenAt, other.writtenAt));
    }
  }

  private final Table table;

  /** The record of a forget must outlast every trial that it covers. */
  private final long lifetime;

  /** Most installations never forget, and should not pay two lookups for every delta. */
  private boolean any;

  private long sweepDue;
  private byte @Nullable [] sweptTo;

  public ForgottenKeys(Rules rules, Table table, long now) {
    this.table = table;
    lifetime = 2 * rules.attribution().retention().toMillis();
    sweepDue = now;
    any = !page().isEmpty();
  }

  public void add(ForgetNotice forget, long order, long now) {
    byte[] rowKey = Section.FORGOTTEN.keyOf(forget.key(), forget.arm());
    table.put(
        rowKey,
        new LastForget(order, now, forget.writtenAt())
            .latest(LastForget.read(table.get(rowKey)))
            .toBytes());
    any = true;
  }

  /**
   * Returns true if an arm's evidence at this place in the order came before a forget of the arm.
   */
  public boolean covers(String key, String arm, long order) {
    return order != Change.IN_ORDER && order <= lastForgetOf(key, arm).order;
  }

  /** Returns true if the arm was forgotten by a record that was written after this time. */
  boolean since(String key, String arm, long writtenAt) {
    return writtenAt < lastForgetOf(key, arm).writtenAt;
  }

  private LastForget lastForgetOf(String key, String arm) {
    return any
        ? LastForget.read(table.get(Section.FORGOTTEN.key(key)))
            .latest(LastForget.read(table.get(Section.FORGOTTEN.key(key, arm))))
        : LastForget.NONE;
  }

  /** Returns the earliest time at which {@link #sweep} has work. */
  public long nextSweep() {
    return any ? sweepDue : Long.MAX_VALUE;
  }

  /** Deletes a few of the old records. Returns false if there is nothing that can be done now. */
  public boolean sweep(long now, Progress progress) {
    if (nextSweep() > now || !progress.reached(sweepDue)) {
      return false;
    }
    List<Table.Row> rows = page();
    for (Table.Row row : rows) {
      if (LastForget.read(row.value()).madeAt < sweepDue - lifetime) {
        table.put(row.key(), null);
      }
    }
    sweptTo = rows.isEmpty() ? null : rows.getLast().key();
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
