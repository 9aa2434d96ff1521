package dev.credence.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers up to which stamp a key or an arm was forgotten, so that a trial still on its way, or a
 * later reward for one, does not bring it back.
 */
final class Forgotten {
  private static final int PAGE = 256;

  private final Table table;

  /** Most installations never forget, and should not pay two lookups for every delta. */
  private boolean any;

  private byte @Nullable [] sweptTo;

  Forgotten(Table table) {
    this.table = table;
    any = !page().isEmpty();
  }

  boolean any() {
    return any;
  }

  void mark(String key, @Nullable String arm, long stamp, long now) {
    byte[] rowKey = arm == null ? Section.FORGOTTEN.key(key) : Section.FORGOTTEN.key(key, arm);
    table.put(
        rowKey, Packer.versioned().number(Math.max(stamp, stampAt(rowKey))).number(now).toBytes());
    any = true;
  }

  boolean covers(Change.Delta delta) {
    return any
        && delta.stamp() != Change.UNSTAMPED
        && (delta.stamp() <= stampAt(Section.FORGOTTEN.key(delta.key()))
            || delta.stamp() <= stampAt(Section.FORGOTTEN.key(delta.key(), delta.arm())));
  }

  /** Deletes some of the marks made before a time. Returns false once it has been through all. */
  boolean sweep(long madeBefore) {
    List<Table.Row> rows = page();
    for (Table.Row row : rows) {
      Unpacker in = new Unpacker(row.value());
      in.number();
      if (in.number() < madeBefore) {
        table.put(row.key(), null);
      }
    }
    sweptTo = rows.isEmpty() ? null : rows.get(rows.size() - 1).key();
    if (rows.isEmpty()) {
      any = !page().isEmpty();
    }
    return !rows.isEmpty();
  }

  private List<Table.Row> page() {
    return Section.scan(table, Section.FORGOTTEN.key(), sweptTo, PAGE);
  }

  private long stampAt(byte[] rowKey) {
    byte[] row = table.get(rowKey);
    return row == null ? 0 : new Unpacker(row).number();
  }
}
