package dev.credence.internal.ingest;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * A forget on its way to the attributors, which then let its trials' ids count again.
 *
 * @param writtenAt the timestamp of the forget's record
 */
public record ForgetNotice(String key, @Nullable String arm, long writtenAt) {
  void write(Packer out) {
    out.text(key).text(arm).number(writtenAt);
  }

  static ForgetNotice read(Unpacker in) {
    return new ForgetNotice(in.text(), in.optionalText(), in.number());
  }
}
