package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;

/**
 * The same events as JSON, Avro or Protobuf. The schemas have every field of the timed and the wide
 * shapes.
 */
enum Encoding {
  JSON,
  AVRO,
  PROTOBUF;

  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** The schemas follow from these examples. */
  private static final Map<Shape, String> FULLEST =
      Map.of(
          Shape.TIMED,
          "{'key':'','outcome':true,'time':1,'user':'','ref':'','tags':[1]}",
          Shape.WIDE,
          "{'type':'','outcome':true,'page':{'slot':'','url':'','title':''},'ts':1,'user':{'id':'','session':'','country':'','returning':true,'segments':[1]},'agent':'','screen':{'width':1,'height':1,'ratio':1.5},'consent':{'ads':true,'stats':true},'campaign':''}");

  /** Writes the schema's file in a folder, and returns what an input's settings say of it. */
  String prepare(Shape shape, Path folder) throws IOException {
    return switch (this) {
      case JSON -> "from: earliest";
      case AVRO ->
          "schema: "
              + Files.writeString(folder.resolve("event.avsc"), avroSchema(shape).toString());
      case PROTOBUF ->
          "message: event, schema: "
              + Files.write(
                  folder.resolve("event.desc"),
                  FileDescriptorSet.newBuilder()
                      .addFile(protobufSchema(shape).getFile().toProto())
                      .build()
                      .toByteArray());
    };
  }

  Function<String, byte[]> encoder(Shape shape) {
    if (this == JSON) {
      return json -> json.getBytes(UTF_8);
    }
    if (this == PROTOBUF) {
      Descriptor message = protobufSchema(shape);
      return json -> protobuf(parse(json), message).toByteArray();
    }
    Schema schema = avroSchema(shape);
    GenericDatumWriter<Object> writer = new GenericDatumWriter<>(schema);
    return json -> {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      try {
        writer.write(
            avro(parse(json), schema), EncoderFactory.get().directBinaryEncoder(out, null));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return out.toByteArray();
    };
  }

  private static JsonNode parse(String json) {
    try {
      return MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Schema avroSchema(Shape shape) {
    return avroSchema("event", parse(FULLEST.get(shape).replace('\'', '"')));
  }

  private static Schema avroSchema(String name, JsonNode example) {
    if (example.isObject()) {
      return Schema.createRecord(
          name,
          null,
          null,
          false,
          example.properties().stream()
              .map(field ->
                  new Schema.Field(field.getKey(), avroSchema(field.getKey(), field.getValue())))
              .toList());
    }
    if (example.isTextual()) {
      return Schema.createUnion(Schema.create(Schema.Type.NULL), Schema.create(Schema.Type.STRING));
    }
    return example.isArray()
        ? Schema.createArray(Schema.create(Schema.Type.LONG))
        : Schema.create(
            example.isBoolean()
                ? Schema.Type.BOOLEAN
                : example.isDouble() ? Schema.Type.DOUBLE : Schema.Type.LONG);
  }

  private static Object avro(JsonNode node, Schema schema) {
    if (schema.getType() == Schema.Type.RECORD) {
      GenericData.Record record = new GenericData.Record(schema);
      schema
          .getFields()
          .forEach(field -> record.put(field.pos(), avro(node.path(field.name()), field.schema())));
      return record;
    }
    return schema.getType() == Schema.Type.ARRAY
        ? node.valueStream().map(Encoding::scalar).toList()
        : scalar(node);
  }

  private static Object scalar(JsonNode node) {
    if (node.isIntegralNumber()) {
      return node.longValue();
    }
    return node.isBoolean()
        ? (Object) node.booleanValue()
        : node.isDouble() ? (Object) node.doubleValue() : node.textValue();
  }

  private static Descriptor protobufSchema(Shape shape) {
    try {
      return FileDescriptor.buildFrom(
              FileDescriptorProto.newBuilder()
                  .setName("event.proto")
                  .setSyntax("proto3")
                  .addMessageType(message("event", avroSchema(shape)))
                  .build(),
              new FileDescriptor[0])
          .getMessageTypes()
          .get(0);
    } catch (DescriptorValidationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static DescriptorProto message(String name, Schema record) {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(name);
    for (Schema.Field field : record.getFields()) {
      FieldDescriptorProto.Builder added =
          message.addFieldBuilder().setName(field.name()).setNumber(field.pos() + 1);
      switch (field.schema().getType()) {
        case RECORD -> {
          message.addNestedType(message(field.name() + "Type", field.schema()));
          added.setTypeName(field.name() + "Type");
        }
        case ARRAY ->
            added
                .setType(FieldDescriptorProto.Type.TYPE_INT64)
                .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
        case LONG -> added.setType(FieldDescriptorProto.Type.TYPE_INT64);
        case DOUBLE -> added.setType(FieldDescriptorProto.Type.TYPE_DOUBLE);
        case BOOLEAN -> added.setType(FieldDescriptorProto.Type.TYPE_BOOL);
        default -> added.setType(FieldDescriptorProto.Type.TYPE_STRING);
      }
    }
    return message.build();
  }

  private static DynamicMessage protobuf(JsonNode object, Descriptor type) {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    for (FieldDescriptor field : type.getFields()) {
      JsonNode node = object.path(field.getName());
      if (object.hasNonNull(field.getName())) {
        message.setField(
            field,
            node.isObject()
                ? protobuf(node, field.getMessageType())
                : node.isArray()
                    ? node.valueStream().map(Encoding::scalar).toList()
                    : scalar(node));
      }
    }
    return message.build();
  }
}
