package dev.credence.internal.pooling;

import dev.credence.internal.ingest.PoolMessage;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Model;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.HashMap;
import java.util.Map;

/**
 * The pools as one shard has last heard of them. They are stored with its keys, so a query sees
 * both at the same commit.
 */
public final class Pools {
  private final Table keys;
  private final Map<String, Pool> known = new HashMap<>();

  /** This remembers what it reads, so a query makes its own. */
  public Pools(Table keys) {
    this.keys = keys;
  }

  public Pool of(Model model) {
    return named(model.poolName());
  }

  Pool named(String name) {
    return known.computeIfAbsent(
        name,
        _ -> {
          byte[] row = keys.get(Section.POOLS.key(name));
          return row == null ? Pool.EMPTY : Pool.read(row);
        });
  }

  /** Returns a pool's epoch without reading the rest. */
  public static long epochOf(Table keys, Model model) {
    byte[] row = keys.get(Section.POOLS.key(model.poolName()));
    return row == null ? 0 : new Unpacker(Format.POOL, row).number();
  }

  void accept(PoolMessage message) {
    keys.put(Section.POOLS.key(message.pool()), message.body());
    known.put(message.pool(), Pool.read(message.body()));
  }
}
