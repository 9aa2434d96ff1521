package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.RecordText;
import dev.credence.internal.schema.TopicFormat;
import dev.credence.internal.schema.ValueDecoder;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one topic into events, by all the mappings that share it. Not thread-safe.
 */
public final class RecordReader {
  /** Making a reader costs far more than reading one value with it. */
  private static final ThreadLocal<Map<EventKind, RecordReader>> STANDARD =
      ThreadLocal.withInitial(() -> new EnumMap<>(EventKind.class));

  /** Gives the value of a record's last header with a name. */
  public interface Headers {
    byte @Nullable [] last(String name);
  }

  final MappingReader[] readers;
  final ValueDecoder decoder;
  private final TopicFormat format;
  private final FieldValues values;
  private final int[] headerSlots;
  private final Reading reading = new Reading();
  private final boolean[] used;
  private final boolean followsATable;

  public RecordReader(List<Mapping> mappings, TopicFormat format) {
    this.format = format;
    values = Mapping.slotsFor(mappings, FieldValues.Dialect.JSON);
    readers =
        mappings.stream()
            .map(mapping -> MappingReader.of(mapping, values))
            .toArray(MappingReader[]::new);
    decoder = new ValueDecoder(format, values);
    headerSlots =
        IntStream.range(0, values.sources.size())
            .filter(slot -> values.sources.get(slot).startsWith(FieldValues.HEADER))
            .toArray();
    used = new boolean[readers.length];
    followsATable = mappings.stream().anyMatch(mapping -> mapping.layout().debezium());
  }

  /** Reads a single value of Credence's own form, or throws {@link BadInput}. */
  public static Event readOne(EventKind kind, byte[] value) {
    RecordReader reader =
        STANDARD
            .get()
            .computeIfAbsent(
                kind, _ -> new RecordReader(List.of(Mapping.standard(kind)), TopicFormat.STANDARD));
    Reading reading = reader.read(null, value, _ -> null);
    if (reading.fault != null) {
      throw reading.fault;
    }
    return reading.events.getFirst();
  }

  public Reading read(byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
    return read(key, value, 0, value == null ? 0 : value.length, headers);
  }

  /** Reads a record whose value is a part of an array. */
  public Reading read(
      byte @Nullable [] key, byte @Nullable [] value, int from, int to, Headers headers) {
    reading.events.clear();
    reading.fault = null;
    try {
      if (value != null || !format.skipsTombstones()) {
        decoder.decode(value, from, to);
        fill(headers);
        // Where the value has a schema, so has the key, and its bytes are no name.
        map(value != null && format.isFramed(key) && format.isFramed(value, from, to) ? null : key);
      }
    } catch (BadInput bad) {
      reading.events.clear();
      reading.fault = bad;
    }
    return reading;
  }

  private void fill(Headers headers) {
    for (int slot : headerSlots) {
      String name = values.sources.get(slot).substring(FieldValues.HEADER.length());
      byte[] header = headers.last(name);
      if (header != null) {
        values.set(slot, RecordText.of(header, "the header " + name));
      }
    }
  }

  private void map(byte @Nullable [] key) {
    for (int i = 0; i < readers.length; i++) {
      int before = reading.events.size();
      try {
        readers[i].read(key, reading);
      } catch (BadInput bad) {
        if (!followsATable) {
          throw bad;
        }
        // Each input's counts must follow the rows by themselves, or a later change would take back
        // what never counted.
        reading.events.subList(before, reading.events.size()).clear();
        reading.fault = bad;
      }
      used[i] |= reading.events.size() > before;
    }
  }

  /** Returns true if the mapping at this place in the list has made an event. */
  public boolean hasUsed(int mapping) {
    return used[mapping];
  }
}
