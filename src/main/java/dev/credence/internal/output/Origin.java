package dev.credence.internal.output;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;

/** Where an input was read, for its reject. */
public record Origin(String topic, int partition, long offset) {
  public void write(Packer out) {
    out.text(topic).number(partition).number(offset);
  }

  public static Origin read(Unpacker in) {
    return new Origin(in.text(), in.count(), in.number());
  }
}
