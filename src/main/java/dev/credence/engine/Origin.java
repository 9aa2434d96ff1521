package dev.credence.engine;

/** Where an input was read, for its reject. */
public record Origin(String topic, int partition, long offset) {
  void write(Packer out) {
    out.text(topic).number(partition).number(offset);
  }

  static Origin read(Unpacker in) {
    return new Origin(in.text(), in.count(), in.number());
  }
}
