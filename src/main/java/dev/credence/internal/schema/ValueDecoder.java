package dev.credence.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.JsonBatch;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fills slots from the values of one topic, whether they are JSON, Avro or Protobuf. Not
 * thread-safe.
 */
public final class ValueDecoder {
  private static final int NOT_JSON = -1;
  private static final int MOST_DECODERS = 256;

  private final TopicFormat format;
  private final FieldValues values;
  private final JsonBatch json;
  private final Map<BinarySchema, BinarySchema.Decoder> decoders = new HashMap<>();

  /** What each id in this batch stands for, so that its records are read as they were batched. */
  private final Map<Integer, Registered> inBatch = new HashMap<>();

  public ValueDecoder(TopicFormat format, FieldValues values) {
    this.format = format;
    this.values = values;
    json = new JsonBatch(values);
  }

  /** Starts a batch. Then call {@link #next} once for each of its records, in order. */
  public <R> void start(List<R> records, Function<R, byte @Nullable []> valueOf) {
    json.clear();
    inBatch.clear();
    for (R record : records) {
      byte[] value = valueOf.apply(record);
      int from = value == null || value.length > Limits.VALUE_BYTES ? NOT_JSON : jsonStart(value);
      if (value != null && from != NOT_JSON) {
        json.add(value, from);
      }
    }
  }

  /** Throws {@link BadInput} if the value cannot be read; the batch goes on with the next. */
  public void next(byte @Nullable [] given) {
    byte[] value = checked(given);
    int from = jsonStart(value);
    if (from != NOT_JSON) {
      json.next(value, from);
      return;
    }
    values.clear();
    values.otherNames.clear();
    if (decoders.size() > MOST_DECODERS) {
      decoders.clear();
    }
    decoders
        .computeIfAbsent(schemaOf(value), schema -> schema.decoderFor(values))
        .decode(value, bodyStart(value));
  }

  /** Reads JSON that is in no batch. */
  public void alone(byte[] value) {
    json.alone(checked(value), 0);
  }

  private static byte[] checked(byte @Nullable [] value) {
    if (value == null) {
      throw new BadInput(Reason.BAD_JSON, "the record has no value");
    }
    if (value.length > Limits.VALUE_BYTES) {
      throw new BadInput(
          Reason.TOO_LARGE,
          "the value has %d bytes; the limit is %d".formatted(value.length, Limits.VALUE_BYTES));
    }
    return value;
  }

  private int bodyStart(byte[] value) {
    return format.isFramed(value) ? Registered.HEADER_BYTES : 0;
  }

  private int jsonStart(byte[] value) {
    if (!format.isFramed(value)) {
      return format.schema() == null ? 0 : NOT_JSON;
    }
    Registered registered = registered(value);
    return registered.schema() == null && registered.problem() == null
        ? Registered.HEADER_BYTES
        : NOT_JSON;
  }

  private BinarySchema schemaOf(byte[] value) {
    BinarySchema schema = format.schema() != null ? format.schema() : registered(value).schema();
    if (schema == null) {
      throw new BadInput(Reason.BAD_RECORD, requireNonNull(registered(value).problem()));
    }
    return schema;
  }

  /**
   * This waits for the registry. The service holds a record back until its schema has come, so
   * there it does not.
   */
  private Registered registered(byte[] framed) {
    Registry registry = format.registry();
    int id = Registered.idOf(framed);
    if (registry != null) {
      return inBatch.computeIfAbsent(id, unused -> registry.get(id).join());
    }
    return framed.length > Registered.HEADER_BYTES && framed[Registered.HEADER_BYTES] == '{'
        ? Registered.JSON
        : new Registered(
            null,
            "the value is in a schema registry's framing, with the schema id "
                + id
                + ", and is not a JSON object. To read Avro or Protobuf, set schemaRegistry.url");
  }

  /** Returns JSON Pointers to the fields of a value that could be read. */
  public List<String> pointers(byte[] value) {
    int from = jsonStart(value);
    return from == NOT_JSON
        ? schemaOf(value).pointers(value, bodyStart(value))
        : JsonPointers.in(new String(value, from, value.length - from, UTF_8));
  }
}
