package dev.credence.internal.ingest;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.HexFormat;
import java.util.UUID;

/**
 * The packed form of a trial id. Most ids are UUIDs, whose text does not compress and would be most
 * of what attribution writes. So a UUID is written as the empty text, which no id is, and its 16
 * bytes.
 */
public final class TrialIds {
  private static final int UUID_LENGTH = 36;

  private TrialIds() {}

  public static Packer write(String id, Packer out) {
    if (!isUuid(id)) {
      return out.text(id);
    }
    UUID uuid = UUID.fromString(id);
    return out.text("").word(uuid.getMostSignificantBits()).word(uuid.getLeastSignificantBits());
  }

  public static String read(Unpacker in) {
    String text = in.text();
    return text.isEmpty() ? new UUID(in.word(), in.word()).toString() : text;
  }

  /** Only the spelling that {@link UUID#toString} gives will be read back as it was. */
  private static boolean isUuid(String id) {
    boolean fits = id.length() == UUID_LENGTH;
    for (int i = 0; fits && i < UUID_LENGTH; i++) {
      char next = id.charAt(i);
      boolean isDash = i == 8 || i == 13 || i == 18 || i == 23;
      // A digit or a small letter has this bit set, and a capital has not.
      fits = isDash ? next == '-' : (HexFormat.isHexDigit(next) && (next & 0x20) != 0);
    }
    return fits;
  }
}
