package dev.credence.engine;

import dev.credence.model.Rules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of keys: one row for each key, which also holds its evidence that has no arm, and
 * one for each named arm. The rows hold counts; a posterior is worked out from them when it is
 * read.
 */
final class KeyStore {
  private final Rules rules;
  private final Table table;

  KeyStore(Rules rules, Table table) {
    this.rules = rules;
    this.table = table;
  }

  /** Returns the key under today's settings. If they have changed, every arm is marked changed. */
  KeyState load(String key) {
    KeyState state = new KeyState(key, rules.modelFor(key));
    byte[] row = table.get(Section.KEYS.key(key));
    if (row == null) {
      return state;
    }
    Unpacker in = new Unpacker(Format.KEY, row);
    state.storedVersion = in.number();
    state.version = state.storedVersion;
    state.modelChanged = in.number() != state.model.fingerprint();
    state.clock = in.number();
    state.publishedAt = in.number();
    state.weightsPublished = in.flag();
    int namedArms = in.count();
    if (in.flag()) {
      state.add(ArmState.read(ArmState.NO_ARM, in, state.model.memory(), state.clock));
    }
    if (namedArms > 0) {
      byte[] prefix = Section.ARMS.key(key, "");
      for (Table.Row arm : Section.scan(table, prefix, null, namedArms)) {
        state.add(
            ArmState.read(
                Section.nameAfter(prefix, arm),
                new Unpacker(Format.ARM, arm.value()),
                state.model.memory(),
                state.clock));
      }
    }
    if (state.modelChanged) {
      state.arms().forEach(arm -> arm.changed = true);
    }
    return state;
  }

  /** Returns the stored version of a key without reading its arms; 0 if there is none. */
  long version(String key) {
    byte[] row = table.get(Section.KEYS.key(key));
    return row == null ? 0 : new Unpacker(Format.KEY, row).number();
  }

  void save(KeyState state) {
    for (ArmState arm : state.erased) {
      if (!arm.name.isEmpty()) {
        table.put(Section.ARMS.key(state.key, arm.name), null);
      }
    }
    for (ArmState arm : state.namedArms()) {
      if (arm.changed) {
        table.put(
            Section.ARMS.key(state.key, arm.name), arm.write(Packer.of(Format.ARM)).toBytes());
      }
    }
    if (state.size() > 0 || state.storedVersion > 0) {
      table.put(Section.KEYS.key(state.key), state.size() > 0 ? keyRow(state) : null);
    }
  }

  private static byte[] keyRow(KeyState state) {
    ArmState armless = state.arm(ArmState.NO_ARM);
    Packer out = Packer.of(Format.KEY).number(state.version).number(state.model.fingerprint());
    out.number(state.clock).number(state.publishedAt).flag(state.weightsPublished);
    out.number(state.namedArms().size()).flag(armless != null);
    return (armless == null ? out : armless.write(out)).toBytes();
  }

  /** Returns stored keys in the order of their UTF-8 bytes. */
  List<String> keys(String prefix, @Nullable String after, int limit) {
    return Section.scan(
            table, Section.KEYS.key(prefix), after == null ? null : Section.KEYS.key(after), limit)
        .stream()
        .map(row -> Section.nameAfter(Section.KEYS.key(), row))
        .toList();
  }
}
