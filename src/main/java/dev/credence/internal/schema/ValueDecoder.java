package dev.credence.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.JsonWalker;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fills slots from the values of one topic, whether they are JSON, Avro or Protobuf. Not
 * thread-safe.
 */
public final class ValueDecoder {

  private static final int MOST_DECODERS = 256;

  private final TopicFormat format;
  private final FieldValues values;
  private final JsonWalker json;
  private final Map<BinarySchema, BinarySchema.Decoder> decoders = new HashMap<>();

  // Nearly every record has the same schema as the one before.
  private int lastId;
  private @Nullable Registered last;
  private @Nullable BinarySchema lastSchema;
  private BinarySchema.@Nullable Decoder lastDecoder;

  public ValueDecoder(TopicFormat format, FieldValues values) {
    this.format = format;
    this.values = values;
    json = new JsonWalker(values);
  }

  /** Reads a part of an array, or throws {@link BadInput}. */
  public void decode(byte @Nullable [] bytes, int from, int to) {
    if (bytes == null) {
      throw new BadInput(Reason.BAD_JSON, "the record has no value");
    }
    if (to - from > Limits.VALUE_BYTES) {
      throw new BadInput(
          Reason.TOO_LARGE,
          "the value has %d bytes; the limit is %d".formatted(to - from, Limits.VALUE_BYTES));
    }
    if (format.isPlainJson(bytes, from, to)) {
      json.walk(bytes, from, to);
    } else {
      decodeBySchema(Arrays.copyOfRange(bytes, from, to));
    }
  }

  private void decodeBySchema(byte[] value) {
    BinarySchema schema = schemaOf(value);
    if (schema == null) {
      json.walk(value, bodyStart(value), value.length);
      return;
    }
    values.clear();
    values.otherNames.clear();
    if (lastDecoder == null || !schema.equals(lastSchema)) {
      if (decoders.size() > MOST_DECODERS) {
        decoders.clear();
      }
      lastDecoder = decoders.computeIfAbsent(schema, _ -> schema.decoderFor(values));
      lastSchema = schema;
    }
    lastDecoder.decode(value, bodyStart(value));
  }

  private int bodyStart(byte[] value) {
    return format.isFramed(value) ? Registered.HEADER_BYTES : 0;
  }

  /** Returns null for JSON. */
  private @Nullable BinarySchema schemaOf(byte[] value) {
    if (!format.isFramed(value)) {
      return format.schema();
    }
    Registry registry = format.registry();
    int id = Registered.idOf(value);
    if (registry == null) {
      if (value.length > Registered.HEADER_BYTES && value[Registered.HEADER_BYTES] == '{') {
        return null;
      }
      throw new BadInput(
          Reason.BAD_RECORD,
          "the value is in a schema registry's framing, with the schema id "
              + id
              + ", and is not a JSON object. To read Avro or Protobuf, set schemaRegistry.url");
    }
    if (last == null || id != lastId || last.problem() != null) {
      // This waits for the registry. The service holds a record back until its schema has come, so
      // there it does not.
      last = registry.get(id).join();
      lastId = id;
    }
    if (last.problem() != null) {
      throw new BadInput(Reason.BAD_RECORD, last.problem());
    }
    return last.schema();
  }

  /** Returns JSON Pointers to the fields of a value that could be read. */
  public List<String> pointers(byte[] value) {
    int from = bodyStart(value);
    BinarySchema schema = schemaOf(value);
    return schema != null
        ? schema.pointers(value, from)
        : JsonPointers.in(new String(value, from, value.length - from, UTF_8));
  }
}
