package dev.credence.internal.ingest;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;

/**
 * What one shard tells another of a model's pool: its own lesson, or the pool that it has fitted.
 *
 * @param sender the partition of the shard
 */
@SuppressWarnings("ArrayRecordComponent")
public record PoolMessage(String pool, int sender, byte[] body) {
  void write(Packer out) {
    out.text(pool).number(sender).block(body);
  }

  static PoolMessage read(Unpacker in) {
    return new PoolMessage(in.text(), in.count(), in.block());
  }
}
