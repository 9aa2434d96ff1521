package dev.credence.internal.file;

import org.jspecify.annotations.Nullable;

/**
 * The short texts that one column has lately held. The thread that sums the rows finds a key far
 * sooner if it gets the same string again, which is in its own core's cache and knows its hash.
 */
final class RepeatedCells {
  private static final int SLOT_BITS = 10;

  /**
   * This many characters of a byte each fit in two words. Longer cells are mostly times and ids.
   */
  private static final int LONGEST = 2 * Long.BYTES;

  private final @Nullable String[] texts = new String[1 << SLOT_BITS];
  private final long[] highs = new long[texts.length];
  private final long[] lows = new long[texts.length];

  /** Takes a cell that has been trimmed, and so starts with no zero. */
  String of(char[] cell, int start, int length) {
    if (length > LONGEST) {
      return new String(cell, start, length);
    }
    long high = 0;
    long low = 0;
    int bits = 0;
    for (int i = start; i < start + length; i++) {
      high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
      low = (low << Byte.SIZE) | cell[i];
      bits |= cell[i];
    }
    if (bits > 0xFF) {
      return new String(cell, start, length);
    }
    int slot = (int) (((31 * high + low) * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - SLOT_BITS));
    String text = texts[slot];
    if (text == null || highs[slot] != high || lows[slot] != low) {
      text = new String(cell, start, length);
      texts[slot] = text;
      highs[slot] = high;
      lows[slot] = low;
    }
    return text;
  }
}
