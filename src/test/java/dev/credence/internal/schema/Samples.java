package dev.credence.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.credence.message.Observation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;

/** One kind of event as Avro, Protobuf and JSON, written by each format's own library. */
public final class Samples {
  public static final String MAPPING =
      "where: {kind: VIEW}, each: banners, fields: {key: [/page/slot, /labels/site], arm: ./id, outcome: ./clicked, time: ts}";
  public static final String AVRO_PAGE =
"""
{"type":"record","name":"Page","namespace":"shop","fields":[{"name":"url","type":"string"},{"name":"slot","type":["null","string"]}]}\
""";
  public static final String AVRO =
"""
{"type":"record","name":"View","namespace":"shop","fields":[
 {"name":"kind","type":{"type":"enum","name":"Kind","symbols":["VIEW","SCROLL"]}},
 {"name":"page","type":["null","shop.Page"]},
 {"name":"score","type":"double"},
 {"name":"labels","type":{"type":"map","values":"string"}},
 {"name":"banners","type":{"type":"array","items":{"type":"record","name":"Banner","fields":[{"name":"id","type":"int"},{"name":"clicked","type":"boolean"}]}}},
 {"name":"ts","type":{"type":"long","logicalType":"timestamp-micros"}}]}\
""";

  /** A later version, with a field in front of the others. */
  public static final String AVRO_LATER =
      AVRO.replaceFirst(
          "\"fields\":\\[", "$0{\"name\":\"agent\",\"type\":\"string\",\"default\":\"\"},");

  public static final String PROTO_PAGE =
"""
syntax = "proto3";
package shop;
message Page { string url = 1; optional string slot = 2; }
""";
  public static final String PROTO =
"""
syntax = "proto3";
package shop;
import "page.proto";
import "google/protobuf/timestamp.proto";
message Other { string key = 1; }
message View {
  enum Kind { VIEW = 0; SCROLL = 1; }
  message Banner { int32 id = 1; bool clicked = 2; }
  Kind kind = 1;
  oneof place { shop.Page page = 2; string app = 7; }
  double score = 3;
  map<string, string> labels = 4;
  repeated Banner banners = 5;
  google.protobuf.Timestamp ts = 6;
}
""";
  private static final byte[] SECOND_MESSAGE = {2, 2};

  public record View(boolean isView, String slot, List<Boolean> clicked, long millis) {
    public static View random(RandomGenerator random) {
      return new View(
          random.nextInt(5) > 0,
          random.nextBoolean() ? "home" : "größe",
          random.ints(random.nextInt(4), 0, 3).mapToObj(draw -> draw == 0).toList(),
          1_772_323_200_000L + random.nextInt(1_000_000));
    }

    public List<Observation> observations() {
      return IntStream.range(0, isView ? clicked.size() : 0)
          .mapToObj(id ->
              Observation.of(slot + "/de", clicked.get(id))
                  .withArm(String.valueOf(id))
                  .withTime(Instant.ofEpochMilli(millis)))
          .toList();
    }

    public byte[] json() {
      String banners =
          IntStream.range(0, clicked.size())
              .mapToObj(id -> "{'id':" + id + ",'clicked':" + clicked.get(id) + "}")
              .collect(Collectors.joining(","));
      return "{'kind':'%s','page':{'url':'/','slot':'%s'},'labels':{'a':'b','site':'de'},'banners':[%s],'ts':%d}"
          .formatted(isView ? "VIEW" : "SCROLL", slot, banners, millis)
          .replace('\'', '"')
          .getBytes(UTF_8);
    }

    public byte[] avro(String text) {
      Schema.Parser parser = new Schema.Parser();
      Schema page = parser.parse(AVRO_PAGE);
      Schema schema = parser.parse(text);
      Schema banner = schema.getField("banners").schema().getElementType();
      return avroOf(
          new GenericRecordBuilder(schema)
              .set(
                  "kind",
                  new GenericData.EnumSymbol(
                      schema.getField("kind").schema(), isView ? "VIEW" : "SCROLL"))
              .set("page", new GenericRecordBuilder(page).set("url", "/").set("slot", slot).build())
              .set("score", 0.5)
              .set("labels", Map.of("a", "b", "site", "de"))
              .set(
                  "banners",
                  IntStream.range(0, clicked.size())
                      .mapToObj(id ->
                          new GenericRecordBuilder(banner)
                              .set("id", id)
                              .set("clicked", clicked.get(id))
                              .build())
                      .toList())
              .set("ts", 1000 * millis)
              .build());
    }

    /** Returns the indexes of the message, and then the message. */
    public byte[] protobuf() {
      String banners =
          IntStream.range(0, clicked.size())
              .mapToObj(id -> "banners {id: " + id + " clicked: " + clicked.get(id) + "}")
              .collect(Collectors.joining(" "));
      return protobufOf(
          ProtobufSchema.ofText(PROTO, Map.of("page.proto", PROTO_PAGE)),
          SECOND_MESSAGE,
          "kind: %s page {url: '/' slot: '%s'} score: 0.5 labels {key: 'a' value: 'b'} labels {key: 'site' value: 'de'} %s ts {seconds: %d nanos: %d}"
              .formatted(
                  isView ? "VIEW" : "SCROLL",
                  slot,
                  banners,
                  millis / 1000,
                  millis % 1000 * 1_000_000));
    }
  }

  private Samples() {}

  static byte[] avroOf(GenericRecord record) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(record.getSchema())
          .write(record, EncoderFactory.get().directBinaryEncoder(out, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  static byte[] protobufOf(ProtobufSchema schema, byte[] indexes, String text) {
    try {
      DynamicMessage.Builder message =
          DynamicMessage.newBuilder(schema.messageAt(CodedInputStream.newInstance(indexes)));
      TextFormat.merge(text, message);
      return ByteString.copyFrom(indexes).concat(message.build().toByteString()).toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] framed(int id, byte[] body) {
    return ByteBuffer.allocate(Registered.HEADER_BYTES + body.length)
        .put((byte) 0)
        .putInt(id)
        .put(body)
        .array();
  }
}
