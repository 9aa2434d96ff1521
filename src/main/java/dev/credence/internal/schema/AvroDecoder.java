package dev.credence.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.Place;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads Avro's binary encoding. The schema and the mapped places become a tree of small readers,
 * once.
 */
final class AvroDecoder implements BinarySchema.Decoder {
  private interface Reader {
    void read() throws IOException;
  }

  private interface ItemReader {
    void read(int index) throws IOException;
  }

  private final FieldValues values;
  private final Reader root;
  private byte[] bytes = {};
  private int position;

  /** Avro's buffering decoder would have to be set up for each record, and hides its position. */
  private final BinaryDecoder in = DecoderFactory.get().directBinaryDecoder(new Rest(), null);

  /** An item can take no bytes at all, so the record's size does not bound how many it claims. */
  private long itemsLeft;

  /** What is left of the record. */
  private final class Rest extends InputStream {
    @Override
    public int read() {
      return position < bytes.length ? bytes[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] to, int offset, int wanted) {
      int length = Math.min(wanted, left());
      System.arraycopy(bytes, position, to, offset, length);
      position += length;
      return length == 0 && wanted > 0 ? -1 : length;
    }
  }

  AvroDecoder(Schema schema, FieldValues values) {
    this.values = values;
    root = reader(schema, values.root);
  }

  @Override
  public void decode(byte[] value, int from) {
    bytes = value;
    position = from;
    itemsLeft = Limits.VALUE_BYTES;
    try {
      root.read();
      if (left() > 0) {
        throw new BadInput(
            Reason.BAD_RECORD,
            "there is more after the Avro record, so it was written with another schema");
      }
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new BadInput(
          Reason.BAD_RECORD, "the Avro record is cut short, or was written with another schema");
    }
  }

  private int left() {
    return bytes.length - position;
  }

  private Reader reader(Schema schema, @Nullable Place place) {
    if (place == null) {
      return () -> skip(schema, 0);
    }
    // Avro 1.12 knows no logical type of Debezium's, whose names are in this property.
    String logical =
        requireNonNullElse(
            schema.getProp("logicalType"), requireNonNullElse(schema.getProp("connect.name"), ""));
    return switch (schema.getType()) {
      case RECORD -> record(schema, place);
      case UNION -> {
        Reader[] branches =
            schema.getTypes().stream().map(branch -> reader(branch, place)).toArray(Reader[]::new);
        yield () -> branches[in.readIndex()].read();
      }
      case ARRAY -> array(schema.getElementType(), place);
      case MAP -> map(schema.getValueType(), place);
      case ENUM -> () -> values.putWord(place, schema.getEnumSymbols().get(in.readEnum()));
      case STRING ->
          () -> {
            int length = skipBytes(in.readLong());
            values.putString(place, bytes, position - length, position);
          };
      case BYTES, FIXED -> () -> putBytes(schema, logical, place);
      case INT, LONG -> whole(logical, place);
      case FLOAT -> () -> values.putWord(place, Float.toString(in.readFloat()));
      case DOUBLE -> () -> values.putWord(place, Double.toString(in.readDouble()));
      case BOOLEAN -> () -> values.putWord(place, Boolean.toString(readBoolean()));
      case NULL -> () -> values.putNull(place);
    };
  }

  /** Avro's own reader would take any other byte for false. */
  private boolean readBoolean() throws IOException {
    int flag = bytes[position++];
    if (flag != 0 && flag != 1) {
      throw new IOException("not a boolean");
    }
    return flag == 1;
  }

  private Reader record(Schema schema, Place place) {
    Reader[] fields =
        schema.getFields().stream()
            .map(field -> reader(field.schema(), place.field(field.name())))
            .toArray(Reader[]::new);
    int present = fields.length;
    return () -> {
      for (Reader field : fields) {
        field.read();
      }
      values.putObject(place, present);
    };
  }

  private Reader array(Schema items, Place place) {
    Map<@Nullable Place, Reader> readers = new HashMap<>();
    return () -> {
      values.putList(place, false);
      forEachItem(index -> {
        readers.computeIfAbsent(place.item(index), item -> reader(items, item)).read();
        values.endItem(place);
      });
    };
  }

  private Reader map(Schema entries, Place place) {
    Map<@Nullable Place, Reader> readers = new HashMap<>();
    return () ->
        values.putObject(
            place,
            forEachItem(index -> {
              int length = skipBytes(in.readLong());
              String name = new String(bytes, position - length, length, UTF_8);
              readers.computeIfAbsent(place.field(name), entry -> reader(entries, entry)).read();
            }));
  }

  /** Reads the blocks of an array or a map, and returns how many items they had. */
  private int forEachItem(ItemReader item) throws IOException {
    int index = 0;
    for (long count = in.readLong(); count != 0; count = in.readLong()) {
      if (count < 0) {
        // A negative count is followed by the block's size in bytes.
        in.readLong();
      }
      for (long i = 0; i != count; i += Long.signum(count)) {
        if (--itemsLeft < 0) {
          throw new BadInput(
              Reason.TOO_LARGE,
              "the Avro record claims more than " + Limits.VALUE_BYTES + " items");
        }
        item.read(index++);
      }
    }
    return index;
  }

  private Reader whole(String logical, Place place) {
    if (logical.equals("date") || logical.equals("io.debezium.time.Date")) {
      return () -> values.putWord(place, LocalDate.ofEpochDay(in.readInt()).toString());
    }
    if (!logical.matches("(local-)?timestamp-(millis|micros|nanos)")) {
      return () -> values.putWhole(place, in.readLong());
    }
    ChronoUnit unit =
        ChronoUnit.valueOf(
            logical.substring(logical.lastIndexOf('-') + 1).toUpperCase(Locale.ROOT));
    // A local time has no zone, so the input's applies.
    return logical.startsWith("local")
        ? () ->
            values.putWord(
                place,
                LocalDateTime.ofInstant(Instant.EPOCH.plus(in.readLong(), unit), ZoneOffset.UTC)
                    .toString())
        : () -> values.putTime(place, Instant.EPOCH.plus(in.readLong(), unit));
  }

  private void putBytes(Schema schema, String logical, Place place) throws IOException {
    int length =
        skipBytes(schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : in.readLong());
    int from = position - length;
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        && length > 0
        && length <= 64) {
      values.putWord(
          place,
          new BigDecimal(new BigInteger(bytes, from, length), decimal.getScale()).toString());
    } else if (logical.equals("uuid") && length == 2 * Long.BYTES) {
      ByteBuffer halves = ByteBuffer.wrap(bytes, from, length);
      values.putWord(place, new UUID(halves.getLong(), halves.getLong()).toString());
    } else {
      values.putBytes(place, bytes, from, from + length);
    }
  }

  private int skipBytes(long length) throws IOException {
    if (length < 0 || length > left()) {
      throw new EOFException();
    }
    position += (int) length;
    return (int) length;
  }

  /** Avro's own skipping has no limit on the depth or on the items. */
  private void skip(Schema schema, int depth) throws IOException {
    if (depth > Limits.NESTING) {
      throw new BadInput(
          Reason.TOO_LARGE,
          "the value is past the limit of " + Limits.NESTING + " levels of nesting");
    }
    switch (schema.getType()) {
      case RECORD -> {
        for (Schema.Field field : schema.getFields()) {
          skip(field.schema(), depth + 1);
        }
      }
      case UNION -> skip(schema.getTypes().get(in.readIndex()), depth);
      case ARRAY -> forEachItem(index -> skip(schema.getElementType(), depth + 1));
      case MAP ->
          forEachItem(index -> {
            skipBytes(in.readLong());
            skip(schema.getValueType(), depth + 1);
          });
      case STRING, BYTES -> skipBytes(in.readLong());
      case FIXED -> skipBytes(schema.getFixedSize());
      case INT, LONG, ENUM -> in.readLong();
      case FLOAT -> skipBytes(Float.BYTES);
      case DOUBLE -> skipBytes(Double.BYTES);
      case BOOLEAN -> skipBytes(1);
      case NULL -> {}
    }
  }
}
