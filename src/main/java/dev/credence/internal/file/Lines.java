package dev.credence.internal.file;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Splits text at any line end. Unlike {@code readLine}, it does not keep an endless line. */
final class Lines {
  private final Reader text;
  private final int limit;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int filled;
  private long number;
  private boolean afterCarriageReturn;

  Lines(Reader text, int limit) {
    this.text = text;
    this.limit = limit;
  }

  /** Returns the next line, cut somewhere past the limit if it is longer, or null at the end. */
  @Nullable String next() throws IOException {
    line.setLength(0);
    number++;
    while (position < filled || refill()) {
      int start = afterCarriageReturn && buffer[position] == '\n' ? position + 1 : position;
      int end = start;
      while (end < filled && buffer[end] != '\n' && buffer[end] != '\r') {
        end++;
      }
      if (line.length() <= limit) {
        line.append(buffer, start, end - start);
      }
      position = end + 1;
      afterCarriageReturn = end < filled && buffer[end] == '\r';
      if (end < filled) {
        return line.toString();
      }
    }
    return line.isEmpty() ? null : line.toString();
  }

  long number() {
    return number;
  }

  private boolean refill() throws IOException {
    position = 0;
    filled = text.read(buffer);
    return filled > 0;
  }
}
