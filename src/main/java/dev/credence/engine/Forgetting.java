package dev.credence.engine;

import org.jspecify.annotations.Nullable;

/**
 * A forget on its way to the attributors, which then let its trials' ids count again.
 *
 * @param writtenAt the timestamp of the forget's record
 */
record Forgetting(String key, @Nullable String arm, long stamp, long writtenAt) {
  void write(Packer out) {
    out.text(key).text(arm).number(stamp).number(writtenAt);
  }

  static Forgetting read(Unpacker in) {
    return new Forgetting(in.text(), in.optionalText(), in.number(), in.number());
  }
}
