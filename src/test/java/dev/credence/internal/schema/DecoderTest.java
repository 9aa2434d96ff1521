package dev.credence.internal.schema;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import dev.credence.internal.input.Explanation;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Rig;
import dev.credence.message.Observation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

public class DecoderTest {
  private static final BinarySchema AVRO = new AvroSchema(Samples.AVRO, List.of(Samples.AVRO_PAGE));
  private static final BinarySchema PROTOBUF =
      ProtobufSchema.ofText(Samples.PROTO, Map.of("page.proto", Samples.PROTO_PAGE));
  private static final List<RecordReader> FUZZED =
      List.of(reader(Samples.MAPPING, AVRO), reader(Samples.MAPPING, PROTOBUF));

  private static RecordReader reader(String mapping, @Nullable BinarySchema schema) {
    return new RecordReader(
        requireNonNull(
            Configuration.parse("inputs: [{topic: t, " + mapping + "}]")
                .mappingsByTopic()
                .get("t")),
        new TopicFormat(null, schema, true));
  }

  private static Explanation read(String mapping, @Nullable BinarySchema schema, byte[] value) {
    return Explanation.of(reader(mapping, schema), null, value, Map.of());
  }

  private static BinarySchema avro(String fields) {
    return new AvroSchema(record(fields), List.of());
  }

  private static String record(String fields) {
    return ("{'type':'record','name':'R','fields':[" + fields + "]}").replace('\'', '"');
  }

  private static Explanation protobuf(String mapping, String file, String message) {
    ProtobufSchema schema = ProtobufSchema.ofText(file, Map.of());
    return read(mapping, schema, Samples.protobufOf(schema, new byte[] {0}, message));
  }

  /** Whatever the bytes, each decoder gives events or a reject. Jazzer calls this too. */
  public static void fuzzerTestOneInput(byte[] value) {
    for (RecordReader reader : FUZZED) {
      Explanation found = Explanation.of(reader, null, value, Map.of());
      assertThat(found.events().isEmpty()).isEqualTo(found.problem() != null);
    }
  }

  @Property(tries = 100, seed = "1")
  void avroAndProtobufGiveTheEventsThatJsonDoes(@ForAll long seed) {
    Samples.View view = Samples.View.random(new SplittableRandom(seed));
    assertThat(read(Samples.MAPPING, null, view.json()).events()).isEqualTo(view.observations());
    assertThat(read(Samples.MAPPING, AVRO, view.avro(Samples.AVRO)).events())
        .isEqualTo(view.observations());
    assertThat(read(Samples.MAPPING, PROTOBUF, view.protobuf()).events())
        .isEqualTo(view.observations());
  }

  @Property(tries = 60, seed = "1")
  void aDamagedRecordIsReadOrRejectedAndAShortOneOfAvroIsRejected(@ForAll long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    Samples.View view = Samples.View.random(random);
    byte[] avro = view.avro(Samples.AVRO);
    assertThat(
            read(Samples.MAPPING, AVRO, Arrays.copyOf(avro, random.nextInt(avro.length))).problem())
        .contains("cut short");
    assertThat(read(Samples.MAPPING, AVRO, Arrays.copyOf(avro, avro.length + 1)).problem())
        .contains("more after");
    for (byte[] value : List.of(avro, view.protobuf())) {
      for (int i = 0; i < 50; i++) {
        byte[] damaged = value.clone();
        random.ints(2, 0, value.length).forEach(place -> damaged[place] = (byte) random.nextInt());
        fuzzerTestOneInput(damaged);
      }
    }
  }

  @Example
  void aHugeClaimOrADeepNestIsOneReject() {
    byte[] huge = {-2, -1, -1, -1, -1, -1, -1, 0x7f, 0};
    assertThat(read("key: k", avro("{'name':'x','type':'string'}"), huge).problem())
        .contains("cut short");
    assertThat(
            read("key: k", avro("{'name':'x','type':{'type':'array','items':'null'}}"), huge)
                .problem())
        .contains("claims more than");
    byte[] deep = new byte[100_000];
    Arrays.fill(deep, (byte) 2);
    assertThat(read("key: k", avro("{'name':'x','type':['null','R']}"), deep).problem())
        .contains("levels of nesting");
    // Each of these bytes starts a group inside the last.
    Arrays.fill(deep, (byte) 0x7b);
    deep[0] = 0;
    assertThat(read("key: k", PROTOBUF, deep).problem()).contains("cut short");
    assertThat(
            read("fields: {key: key}", PROTOBUF, new byte[] {0, 10, -1, -1, -1, -1, 7}).problem())
        .contains("cut short");
  }

  @Example
  void avrosLogicalTypesAreWhatTheyStandFor() {
    String fields =
        "{'name':'key','type':{'type':'fixed','name':'Id','size':16,'logicalType':'uuid'}},{'name':'successes','type':{'type':'bytes','logicalType':'decimal','precision':5,'scale':1}},{'name':'trials','type':'double'},{'name':'day','type':{'type':'int','logicalType':'date'}},{'name':'local','type':{'type':'long','logicalType':'local-timestamp-millis'}}";
    Schema schema = new Schema.Parser().parse(record(fields));
    byte[] value =
        Samples.avroOf(
            new GenericRecordBuilder(schema)
                .set("key", new GenericData.Fixed(schema.getField("key").schema(), new byte[16]))
                .set("successes", ByteBuffer.wrap(new byte[] {30}))
                .set("trials", 1e7)
                .set("day", 20513)
                .set("local", Rig.minute(60).toEpochMilli())
                .build());
    Observation seen =
        Observation.counted(new UUID(0, 0).toString(), 3, 10_000_000).withTime(Rig.START);
    assertThat(read("fields: {time: day}", avro(fields), value).events()).containsExactly(seen);
    assertThat(read("fields: {time: local}, timeZone: Europe/Paris", avro(fields), value).events())
        .containsExactly(seen);
    assertThat(read("fields: {key: DAY}", avro(fields), value).hints())
        .contains("there is no field \"DAY\"; the nearest is \"day\"");
  }

  @Example
  void whatProtobufLeavesOutIsItsDefaultUnlessItHasPresence() {
    String file =
        "syntax = 'proto3'; import 'google/protobuf/wrappers.proto'; import 'confluent/meta.proto'; message M { string key = 1 [(confluent.field_meta) = {doc: 'x'}]; bool outcome = 2; int64 time = 3; optional bool maybe = 4; google.protobuf.BoolValue boxed = 5; string trial_id = 6; repeated sint32 shown = 7; }"
            .replace('\'', '"');
    assertThat(protobuf("from: earliest", file, "key: 'k'").events())
        .containsExactly(Observation.of("k", false));
    assertThat(protobuf("from: earliest", file, "key: 'k' trial_id: 't'").events())
        .containsExactly(Observation.of("k", false).withTrialId("t"));
    assertThat(protobuf("fields: {arm: trial_id}", file, "key: 'k' trial_id: 't'").events())
        .containsExactly(Observation.of("k", false).withArm("t").withTrialId("t"));
    assertThat(
            protobuf(
                    "fields: {key: /tags/a}",
                    "syntax = \"proto3\"; message M { repeated .M.TagsEntry tags = 1; bool outcome = 2; message TagsEntry { option map_entry = true; string key = 1; string value = 2; } }",
                    "tags {key: 'a' value: 'k'}")
                .events())
        .containsExactly(Observation.of("k", false));
    assertThat(protobuf("fields: {outcome: maybe}", file, "key: 'k'").problem())
        .contains("there is no outcome");
    assertThat(protobuf("fields: {outcome: maybe}", file, "key: 'k' maybe: false").events())
        .containsExactly(Observation.of("k", false));
    assertThat(protobuf("fields: {outcome: boxed}", file, "key: 'k'").problem())
        .contains("there is no outcome");
    assertThat(protobuf("fields: {outcome: boxed}", file, "key: 'k' boxed {}").events())
        .containsExactly(Observation.of("k", false));
    assertThat(protobuf("each: shown, fields: {arm: .}", file, "key: 'k' shown: [-1, 2]").events())
        .containsExactly(
            Observation.of("k", false).withArm("-1"), Observation.of("k", false).withArm("2"));
    assertThat(
            protobuf(
                    "from: earliest",
                    "message M { required string key = 1; optional bool outcome = 2 [default = true]; }",
                    "key: 'k'")
                .events())
        .containsExactly(Observation.of("k", true));
  }

  @Example
  void aSchemaFileBesideTheSettingsReadsUnframedValues() throws IOException {
    Path folder = Files.createTempDirectory("schemas");
    try {
      Files.write(
          folder.resolve("m.desc"),
          FileDescriptorSet.newBuilder()
              .addFile(
                  ProtoText.parse(
                      "m.proto",
                      "syntax = \"proto3\"; package p; message M { string key = 1; bool outcome = 2; }"))
              .build()
              .toByteArray());
      Files.copy(Path.of("config/view.avsc"), folder.resolve("view.avsc"));
      Path file =
          Files.writeString(
              folder.resolve("s.yaml"),
              "inputs: [{topic: p, schema: m.desc, message: p.M}, {topic: a, schema: view.avsc}]");
      Configuration settings = Configuration.load(file);
      assertThat(
              read(
                      "from: earliest",
                      settings.formatOf("p").schema(),
                      new byte[] {10, 1, 'k', 16, 1})
                  .events())
          .containsExactly(Observation.of("k", true));
      assertThat(
              read(
                      "fields: {key: slot, outcome: clicked}",
                      settings.formatOf("a").schema(),
                      new byte[] {2, 'k', 0, 1, 0})
                  .events())
          .containsExactly(Observation.of("k", true));
      Files.writeString(file, "inputs: [{topic: p, schema: m.desc, message: M}]");
      assertThatThrownBy(() -> Configuration.load(file))
          .hasMessageContaining("its messages are p.M");
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  @Example
  void aPasswordInTheRegistrysAddressIsRefusedAndNotRepeated() {
    assertThatThrownBy(() ->
            Configuration.parse("schemaRegistry: {url: 'https://me:s3cret@registry.example'}"))
        .hasMessageContaining("username and password")
        .hasMessageNotContaining("s3cret");
  }
}
