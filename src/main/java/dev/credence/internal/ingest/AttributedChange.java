package dev.credence.internal.ingest;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;

/**
 * What an attributor sends to a shard: a delta, or a deletion that confirms a forget.
 *
 * @param attributor the partition of the attributor
 */
public record AttributedChange(int attributor, Change change) {
  void write(Packer out) {
    change.write(out.number(attributor));
  }

  static AttributedChange read(Unpacker in) {
    return new AttributedChange(in.count(), Change.read(in));
  }
}
