package dev.credence.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of row in the tables. Each key starts with its section's letter, which is stored. */
public enum Section {
  KEYS('K'),
  ARMS('A'),
  FIRING('L'),
  FORGOTTEN('F'),
  SETTINGS('S'),
  JOURNAL('J'),
  WAITING('W'),
  FENCES('N'),
  ARCHIVES('H'),
  WAITING_ALERTS('U'),
  POOLS('P'),
  LESSONS('E'),
  DELAY_COUNTS('D'),
  MATURING('M'),
  TRIALS('T'),
  ARRIVALS('R');

  /**
   * No UTF-8 text has this byte, so it can end a name, and it sorts after every byte of a longer
   * name.
   */
  private static final int NOT_TEXT = 0xFE;

  private final char letter;

  Section(char letter) {
    this.letter = letter;
  }

  /** Returns the row key of some names, which is also the prefix of any longer last name. */
  public byte[] key(String... names) {
    Packer key = new Packer().oneByte(letter);
    for (int i = 0; i < names.length; i++) {
      (i == 0 ? key : key.oneByte(NOT_TEXT)).raw(names[i].getBytes(UTF_8));
    }
    return key.toBytes();
  }

  /** Returns the row key of an arm or, with none, of its whole key. */
  public byte[] keyOf(String key, @Nullable String arm) {
    return arm == null ? key(key) : key(key, arm);
  }

  /** Returns the names that a row key was made of. */
  public static List<String> namesIn(byte[] key) {
    List<String> names = new ArrayList<>();
    for (int from = 1, to = 1; to <= key.length; to++) {
      if (to == key.length || key[to] == (byte) NOT_TEXT) {
        names.add(new String(key, from, to - from, UTF_8));
        from = to + 1;
      }
    }
    return names;
  }

  /** Returns what follows a prefix in a row's key. */
  public static String nameAfter(byte[] prefix, Table.Row row) {
    return new String(row.key(), prefix.length, row.key().length - prefix.length, UTF_8);
  }

  /** Returns rows with a prefix, starting just after the key {@code after} if there is one. */
  public static List<Table.Row> scan(
      Table table, byte[] prefix, byte @Nullable [] after, int limit) {
    byte[] to = new Packer().raw(prefix).oneByte(NOT_TEXT + 1).toBytes();
    boolean fromStart = after == null || Arrays.compareUnsigned(after, prefix) < 0;
    byte[] from = fromStart ? prefix : new Packer().raw(requireNonNull(after)).oneByte(0).toBytes();
    return Arrays.compareUnsigned(from, to) < 0 ? table.range(from, to, limit) : List.of();
  }
}
