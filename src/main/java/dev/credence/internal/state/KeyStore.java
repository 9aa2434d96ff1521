package dev.credence.internal.state;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.Rules;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of keys: one row for each key, which also holds its evidence that has no arm, and
 * one for each named arm. An arm with a long timeline has one more, for its archive. The rows hold
 * counts; a posterior is worked out from them when it is read.
 */
final class KeyStore {
  private final Rules rules;
  private final Table table;

  private final Detail detail;
  private final @Nullable KeyFilter filter;

  KeyStore(Rules rules, Table table) {
    this(rules, table, Detail.SERVICE, null);
  }

  /** A filter is of use only to the one store that saves and surveys all of a table's keys. */
  KeyStore(Rules rules, Table table, Detail detail, @Nullable KeyFilter filter) {
    this.detail = detail;
    this.rules = rules;
    this.table = table;
    this.filter = filter;
  }

  /** Returns the key under today's settings. If they have changed, every arm is marked changed. */
  KeyState load(String key) {
    KeyState state = new KeyState(key, rules.modelFor(key), detail);
    byte[] row = rowOf(key);
    int namedArms = row == null ? 0 : state.readRow(row, table);
    if (namedArms > 0) {
      byte[] prefix = Section.ARMS.key(key, "");
      for (Table.Row arm : Section.scan(table, prefix, null, namedArms)) {
        state.readArm(Section.nameAfter(prefix, arm), new Unpacker(Format.ARM, arm.value()), table);
      }
    }
    return state;
  }

  /** Returns the stored stamp of a key without reading its arms; 0 if there is none. */
  long stamp(String key) {
    byte[] row = rowOf(key);
    return row == null ? 0 : KeyState.stampIn(row);
  }

  private byte @Nullable [] rowOf(String key) {
    return filter == null || filter.mayBeStored(key) ? table.get(Section.KEYS.key(key)) : null;
  }

  void save(KeyState state) {
    if (filter != null) {
      filter.add(state.key());
    }
    for (ArmState arm : state.deleted()) {
      if (!arm.name().isEmpty()) {
        table.put(Section.ARMS.key(state.key(), arm.name()), null);
      }
      if (arm.timeline().hasArchive()) {
        table.put(Section.ARCHIVES.key(state.key(), arm.name()), null);
      }
    }
    for (ArmState arm : state.arms()) {
      if (arm.needsStoring()) {
        save(state, arm);
      }
    }
    if (state.size() > 0 || state.storedVersion() > 0) {
      table.put(Section.KEYS.key(state.key()), state.size() > 0 ? state.toRow() : null);
    }
  }

  private void save(KeyState state, ArmState arm) {
    arm.dropMatured(state.readTo(), rules.attribution().window().toMillis());
    byte[] archive = arm.timeline().archiveIfDue(state.clock());
    if (archive != null) {
      table.put(Section.ARCHIVES.key(state.key(), arm.name()), archive);
    }
    if (!arm.name().isEmpty()) {
      table.put(
          Section.ARMS.key(state.key(), arm.name()),
          arm.write(Packer.of(Format.ARM), state.readTo()).toBytes());
    }
  }

  /** Returns stored keys in the order of their UTF-8 bytes. */
  List<String> keys(String prefix, @Nullable String after, int limit) {
    return rows(prefix, after, limit).stream().map(KeyStore::keyOf).toList();
  }

  /**
   * Returns a page of a pass over all the keys' own rows. Once one pass has ended, looking for a
   * key that is not stored is quick.
   */
  List<Table.Row> survey(@Nullable String after, int limit) {
    List<Table.Row> rows = rows("", after, limit);
    if (filter != null) {
      filter.addPage(rows.stream().map(KeyStore::keyOf), rows.size() < limit);
    }
    return rows;
  }

  private List<Table.Row> rows(String prefix, @Nullable String after, int limit) {
    return Section.scan(
        table, Section.KEYS.key(prefix), after == null ? null : Section.KEYS.key(after), limit);
  }

  static String keyOf(Table.Row row) {
    return Section.nameAfter(Section.KEYS.key(), row);
  }
}
