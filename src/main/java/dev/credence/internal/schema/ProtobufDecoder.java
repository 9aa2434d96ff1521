package dev.credence.internal.schema;

import static java.util.Objects.requireNonNullElseGet;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Timestamp;
import com.google.protobuf.WireFormat;
import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.Place;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads Protobuf's wire format. Each message and the mapped places become a tree of small readers,
 * once.
 */
final class ProtobufDecoder implements BinarySchema.Decoder {
  private interface Reader {
    void read() throws IOException;
  }

  /**
   * A mapped field. It is started with each message that could have it, and then given each time
   * that it comes.
   */
  private record Mapped(int number, Runnable start, Occurrence occurrence) {}

  private interface Occurrence {
    void read(int wireType) throws IOException;
  }

  private final ProtobufSchema schema;
  private final FieldValues values;
  private final Map<Descriptor, Reader> roots = new HashMap<>();
  private CodedInputStream in = CodedInputStream.newInstance(new byte[0]);
  private byte[] bytes = {};
  private int start;

  ProtobufDecoder(ProtobufSchema schema, FieldValues values) {
    this.schema = schema;
    this.values = values;
  }

  @Override
  public void decode(byte[] value, int from) {
    bytes = value;
    start = from;
    in = CodedInputStream.newInstance(value, from, value.length - from);
    in.setRecursionLimit(Limits.NESTING);
    try {
      roots
          .computeIfAbsent(schema.messageAt(in), message -> fields(mapped(message, values.root)))
          .read();
    } catch (IOException | IndexOutOfBoundsException | DateTimeException | ArithmeticException e) {
      throw new BadInput(
          Reason.BAD_RECORD,
          "the Protobuf record is cut short, or was written with another schema");
    }
  }

  /** A field goes by its own name, and by the one that Protobuf's JSON gives it. */
  private List<Mapped> mapped(Descriptor message, Place place) {
    List<Mapped> mapped = new ArrayList<>();
    for (FieldDescriptor field : message.getFields()) {
      List<Place> places =
          Stream.of(field.getName(), field.getJsonName())
              .distinct()
              .map(place::field)
              .filter(Objects::nonNull)
              .toList();
      if (!places.isEmpty()) {
        Place own = places.getFirst();
        Mapped one =
            field.isMapField()
                ? map(field, own)
                : field.isRepeated() ? repeated(field, own) : single(field, own);
        mapped.add(
            places.size() == 1 ? one : underBothNames(one, () -> values.copy(own, places.get(1))));
      }
    }
    return mapped;
  }

  private static Mapped underBothNames(Mapped field, Runnable copy) {
    return new Mapped(
        field.number,
        () -> {
          field.start.run();
          copy.run();
        },
        wireType -> {
          field.occurrence.read(wireType);
          copy.run();
        });
  }

  private Reader fields(List<Mapped> list) {
    Mapped[] mapped = list.toArray(Mapped[]::new);
    int[] numbers = list.stream().mapToInt(Mapped::number).toArray();
    return () -> {
      for (Mapped field : mapped) {
        field.start.run();
      }
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        int found = 0;
        while (found < numbers.length && numbers[found] != WireFormat.getTagFieldNumber(tag)) {
          found++;
        }
        if (found < numbers.length) {
          mapped[found].occurrence.read(WireFormat.getTagWireType(tag));
        } else if (!in.skipField(tag)) {
          throw new IOException("a group ends that did not start");
        }
      }
    };
  }

  private Mapped single(FieldDescriptor field, Place place) {
    Reader value = value(field, place);
    return new Mapped(
        field.getNumber(),
        field.hasPresence() && !field.hasDefaultValue()
            ? () -> values.putUnset(place)
            : omitted(field, place),
        wireType -> read(field, wireType, value));
  }

  /**
   * Returns what puts a field's default, which a writer leaves out: a false that is not there is
   * false.
   */
  private Runnable omitted(FieldDescriptor field, Place place) {
    if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
      return () -> {};
    }
    Object usual = field.getDefaultValue();
    String text = usual instanceof ByteString raw ? raw.toStringUtf8() : usual.toString();
    return values.omitted(place, text);
  }

  private static void read(FieldDescriptor field, int wireType, Reader value) throws IOException {
    if (wireType != field.getLiteType().getWireType()) {
      throw new IOException("the field has another type");
    }
    value.read();
  }

  private Mapped repeated(FieldDescriptor field, Place place) {
    Map<@Nullable Place, Reader> readers = new HashMap<>();
    // Other fields may come between a list's items.
    int[] items = {0};
    Reader item =
        () -> {
          readers
              .computeIfAbsent(
                  place.item(items[0]++),
                  own -> value(field, requireNonNullElseGet(own, Place::new)))
              .read();
          values.endItem(place);
        };
    Reader packed =
        delimited(() -> {
          while (!in.isAtEnd()) {
            item.read();
          }
        });
    return new Mapped(
        field.getNumber(),
        () -> {
          items[0] = 0;
          values.putList(place, true);
        },
        wireType -> {
          if (field.isPackable() && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
            packed.read();
          } else {
            read(field, wireType, item);
          }
        });
  }

  /** An entry is read twice, first for its key, because that says whether its value is mapped. */
  private Mapped map(FieldDescriptor field, Place place) {
    Descriptor entry = field.getMessageType();
    Map<Place, Reader> readers = new HashMap<>();
    Reader reader =
        delimited(() -> {
          int length = in.getBytesUntilLimit();
          Object key =
              DynamicMessage.newBuilder(entry)
                  .mergeFrom(bytes, start + in.getTotalBytesRead(), length)
                  .getField(entry.findFieldByNumber(1));
          Place own = place.field(key.toString());
          if (own == null) {
            in.skipRawBytes(length);
          } else {
            readers
                .computeIfAbsent(own, _ -> fields(List.of(single(entry.findFieldByNumber(2), own))))
                .read();
          }
        });
    return new Mapped(
        field.getNumber(),
        () -> values.putObject(place, 0),
        wireType -> read(field, wireType, reader));
  }

  private Reader value(FieldDescriptor field, Place place) {
    return switch (field.getType()) {
      case MESSAGE -> delimited(message(field.getMessageType(), place));
      case STRING, BYTES ->
          () -> {
            int length = in.readRawVarint32();
            int from = start + in.getTotalBytesRead();
            in.skipRawBytes(length);
            if (field.getType() == FieldDescriptor.Type.STRING) {
              values.putString(place, bytes, from, from + length);
            } else {
              values.putBytes(place, bytes, from, from + length);
            }
          };
      case ENUM ->
          () -> {
            int number = in.readEnum();
            EnumValueDescriptor symbol = field.getEnumType().findValueByNumber(number);
            values.putWord(place, symbol == null ? Integer.toString(number) : symbol.getName());
          };
      case BOOL -> () -> values.putWord(place, Boolean.toString(in.readBool()));
      case INT32 -> () -> values.putWhole(place, in.readInt32());
      case INT64 -> () -> values.putWhole(place, in.readInt64());
      case SINT32, SINT64 -> () -> values.putWhole(place, in.readSInt64());
      case SFIXED32 -> () -> values.putWhole(place, in.readSFixed32());
      case SFIXED64 -> () -> values.putWhole(place, in.readSFixed64());
      case FIXED32 -> () -> putUnsigned(place, Integer.toUnsignedLong(in.readFixed32()));
      case FIXED64 -> () -> putUnsigned(place, in.readFixed64());
      case UINT32 -> () -> putUnsigned(place, Integer.toUnsignedLong(in.readUInt32()));
      case UINT64 -> () -> putUnsigned(place, in.readUInt64());
      case FLOAT -> () -> values.putWord(place, Float.toString(in.readFloat()));
      case DOUBLE -> () -> values.putWord(place, Double.toString(in.readDouble()));
      case GROUP -> () -> in.skipField(in.getLastTag());
    };
  }

  private void putUnsigned(Place place, long number) {
    if (number >= 0) {
      values.putWhole(place, number);
    } else {
      values.putWord(place, Long.toUnsignedString(number));
    }
  }

  /** As in Protobuf's JSON, a timestamp is a time, and a wrapper is the value in it. */
  private Reader message(Descriptor message, Place place) {
    if (message.getFullName().equals("google.protobuf.Timestamp")) {
      return () -> {
        Timestamp time = Timestamp.parseFrom(in);
        if (time.getSerializedSize() == 0) {
          values.omitted(place, "").run();
        } else {
          values.putTime(place, Instant.ofEpochSecond(time.getSeconds(), time.getNanos()));
        }
      };
    }
    if (message.getFile().getName().equals("google/protobuf/wrappers.proto")) {
      return fields(List.of(single(message.findFieldByNumber(1), place)));
    }
    Reader fields = fields(mapped(message, place));
    return () -> {
      fields.read();
      values.putObject(place, 0);
    };
  }

  private Reader delimited(Reader inside) {
    return () -> {
      int outer = in.pushLimit(in.readRawVarint32());
      inside.read();
      in.popLimit(outer);
    };
  }
}
