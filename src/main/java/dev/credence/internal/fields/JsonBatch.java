package dev.credence.internal.fields;

import com.fasterxml.jackson.core.JsonParser;
import dev.credence.message.BadInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Fills slots from JSON records, one after another.
 *
 * <p>Starting a parser costs more than parsing a small event, so one parser runs over a copy of
 * many records. A value counts only if that parser found it to end where the record does. Any other
 * is parsed again on its own, so a broken record can neither swallow nor spoil its neighbours.
 */
public final class JsonBatch {
  private final JsonWalker walker;
  private byte[] copy = {};
  private int length;

  /** Where in the copy the next record starts. */
  private int position;

  private @Nullable JsonParser parser;
  private int parserStart;

  public JsonBatch(FieldValues values) {
    walker = new JsonWalker(values);
  }

  /** Starts a batch with no records. */
  public void clear() {
    closeParser();
    length = 0;
    position = 0;
  }

  /**
   * Adds a record whose JSON starts at some byte. Each must then pass through {@link #next}, in
   * order.
   */
  public void add(byte[] value, int from) {
    if (length + value.length >= copy.length) {
      copy = Arrays.copyOf(copy, 2 * (length + value.length + 1));
    }
    System.arraycopy(value, from, copy, length, value.length - from);
    length += value.length - from;
    copy[length++] = '\n';
  }

  /** Throws {@link BadInput} if the record is not JSON; the batch goes on with the next. */
  public void next(byte[] value, int from) {
    int start = position;
    position += value.length - from + 1;
    if (!walkInCopy(start)) {
      closeParser();
      alone(value, from);
    }
  }

  /** Reads a record that is in no batch. */
  public void alone(byte[] value, int from) {
    Utf8.check(value, from, value.length);
    walker.walkOnly(() -> JsonWalker.FACTORY.createParser(value, from, value.length - from));
  }

  private boolean walkInCopy(int start) {
    try {
      Utf8.check(copy, start, position);
      if (parser == null) {
        parser = JsonWalker.FACTORY.createParser(copy, start, length - start);
        parserStart = start;
      }
      parser.nextToken();
      walker.walk(parser);
      long end = parserStart + parser.currentLocation().getByteOffset();
      while (end < position && isSpace(copy[(int) end])) {
        end++;
      }
      return end == position;
    } catch (IOException | BadInput e) {
      return false;
    }
  }

  private static boolean isSpace(byte character) {
    return character == '\n' || character == ' ' || character == '\r' || character == '\t';
  }

  private void closeParser() {
    try (JsonParser finished = parser) {
      parser = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
