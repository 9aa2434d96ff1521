package dev.credence.internal.input;

import com.fasterxml.jackson.core.JsonParser;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one topic into events, by all the mappings that share it. Not thread-safe.
 *
 * <p>Starting a parser costs more than parsing a small event, so one parser runs over a whole
 * batch. A value counts only if that parser found it to end where the record does. Any other is
 * parsed again on its own, so a broken record can neither swallow nor spoil its neighbours.
 */
public final class RecordReader {
  private static final byte[] NO_BYTES = {};

  /** Making a reader costs far more than reading one value with it. */
  private static final ThreadLocal<Map<EventKind, RecordReader>> STANDARD =
      ThreadLocal.withInitial(() -> new EnumMap<>(EventKind.class));

  private final List<EventReader> readers;
  private final JsonWalker walker;
  private final List<Event> events = new ArrayList<>();

  private byte[] batch = NO_BYTES;
  private int length;
  private int position;
  private boolean allAscii;
  private @Nullable JsonParser parser;
  private int parserStart;

  /** Creates a reader with no batch. */
  public RecordReader(List<Mapping> mappings) {
    FieldValues values = new FieldValues(mappings, FieldValues.Dialect.JSON);
    readers = mappings.stream().map(mapping -> new EventReader(mapping, values)).toList();
    walker = new JsonWalker(values);
  }

  /** Reads a single value of Credence's own form, or throws {@link BadInput}. */
  public static Event readOne(EventKind kind, byte[] value) {
    RecordReader reader =
        STANDARD
            .get()
            .computeIfAbsent(kind, unused -> new RecordReader(List.of(Mapping.standard(kind))));
    reader.walkAlone(value);
    return reader.readers.get(0).read(null);
  }

  /** Starts a batch. Then call {@link #next} once for each of its records, in order. */
  public <R> void start(List<R> records, Function<R, byte @Nullable []> valueOf) {
    closeParser();
    length = 0;
    position = 0;
    for (R record : records) {
      append(batched(valueOf.apply(record)));
    }
    allAscii = Utf8.isAscii(batch, length);
  }

  /** A value that is past the limit is refused unread, so it is not copied either. */
  private static byte[] batched(byte @Nullable [] value) {
    return value == null || value.length > Limits.VALUE_BYTES ? NO_BYTES : value;
  }

  private void append(byte[] value) {
    if (length + value.length >= batch.length) {
      batch = Arrays.copyOf(batch, 2 * (length + value.length + 1));
    }
    System.arraycopy(value, 0, batch, length, value.length);
    length += value.length;
    batch[length++] = '\n';
  }

  /**
   * Returns the next record's events, one for each mapping that selects it. The list is reused.
   *
   * @throws BadInput if the record cannot be used; the batch goes on with the next
   */
  public List<Event> next(byte @Nullable [] key, byte @Nullable [] value) {
    int start = position;
    position += batched(value).length + 1;
    if (value == null || !walkInBatch(value, start)) {
      closeParser();
      walkAlone(value);
    }
    events.clear();

    for (int i = 0; i < readers.size(); i++) {
      if (readers.get(i).selects()) {
        events.add(readers.get(i).read(key));
      }
    }
    return events;
  }

  private boolean walkInBatch(byte[] value, int start) {
    try {
      check(value);
      if (parser == null) {
        parser = JsonWalker.FACTORY.createParser(batch, start, length - start);
        parserStart = start;
      }
      parser.nextToken();
      walker.walk(parser);
      long end = parserStart + parser.currentLocation().getByteOffset();
      while (end < position && isSpace(batch[(int) end])) {
        end++;
      }
      return end == position;
    } catch (IOException | BadInput e) {
      return false;
    }
  }

  private void walkAlone(byte @Nullable [] value) {
    if (value == null) {
      throw new BadInput(Reason.BAD_JSON, "the record has no value");
    }
    check(value);
    walker.walkOnly(() -> JsonWalker.FACTORY.createParser(value));
  }

  private void check(byte[] value) {
    if (value.length > Limits.VALUE_BYTES) {
      throw new BadInput(
          Reason.TOO_LARGE,
          "the value has %d bytes; the limit is %d".formatted(value.length, Limits.VALUE_BYTES));
    }
    if (!allAscii && !Utf8.isAscii(value, value.length)) {
      Utf8.decode(value, "the value");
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
