package dev.credence.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.schema.TopicFormat;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordReaderTest {
  private static byte[] bytes(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  /** Returns each record's events, or its reason. */
  static List<Object> read(List<Mapping> mappings, List<byte[]> values) {
    RecordReader reader = new RecordReader(mappings, TopicFormat.STANDARD);

    List<Object> results = new ArrayList<>();
    for (byte[] value : values) {
      Reading reading = reader.read(null, value, name -> null);
      BadInput fault = reading.fault();
      results.add(fault == null ? List.copyOf(reading.events()) : fault.reason());
    }
    return results;
  }

  private static List<Object> read(List<byte[]> values) {
    return read(List.of(Mapping.standard(EventKind.OBSERVATIONS)), values);
  }

  static Stream<Arguments> badValues() {
    return Stream.of(
        Arguments.of(bytes("{'key':'k',"), Reason.BAD_JSON),
        Arguments.of(bytes("{'key':'k','outcome':true,'x':"), Reason.BAD_JSON),
        Arguments.of(bytes("{'key':'k','outcome':true} x"), Reason.BAD_JSON),
        Arguments.of(
            bytes("{'key':'k','outcome':true}{'key':'k','outcome':true}"), Reason.BAD_JSON),
        Arguments.of(bytes("{'key':'k','outcome':true,'outcome':false}"), Reason.BAD_JSON),
        Arguments.of(bytes("[{'key':'k','outcome':true}]"), Reason.BAD_JSON),
        Arguments.of(bytes(" "), Reason.BAD_JSON),
        Arguments.of(null, Reason.BAD_JSON),
        Arguments.of(bytes("{'outcome':true}"), Reason.MISSING_FIELD),
        Arguments.of(bytes("{'key':'k','successes':1}"), Reason.MISSING_FIELD),
        Arguments.of(bytes("{'key':{},'outcome':true}"), Reason.BAD_FIELD),
        Arguments.of(bytes("{'key':'k','arm':'','forget':true}"), Reason.BAD_FIELD),
        Arguments.of(
            bytes("{'key':'k','outcome':true,'successes':1,'trials':2}"), Reason.BAD_FIELD),
        Arguments.of(bytes("{'key':'k','outcome':2}"), Reason.BAD_OUTCOME),
        Arguments.of(bytes("{'key':'k','outcome':null}"), Reason.BAD_OUTCOME),
        Arguments.of(bytes("{'key':'k','successes':-1,'trials':2}"), Reason.BAD_COUNT),
        Arguments.of(bytes("{'key':'k','successes':0.5,'trials':2}"), Reason.BAD_COUNT),
        Arguments.of(bytes("{'key':'k','successes':3,'trials':2}"), Reason.BAD_COUNT),
        Arguments.of(bytes("{'key':'k','successes':1,'trials':1e999999999}"), Reason.BAD_COUNT),
        Arguments.of(bytes("{'key':'k','successes':1,'failures':1,'trials':3}"), Reason.BAD_COUNT),
        Arguments.of(bytes("{'key':'k','outcome':true,'time':-1}"), Reason.BAD_TIME),
        Arguments.of(
            bytes("{'key':'k','outcome':true,'time':'2026-02-30T00:00:00Z'}"), Reason.BAD_TIME),
        Arguments.of(
            bytes("{'key':'" + "k".repeat(900_000) + "','outcome':true}"), Reason.TOO_LARGE),
        Arguments.of(
            bytes("{'key':'" + "\\u0001".repeat(171) + "','outcome':true}"), Reason.TOO_LARGE),
        Arguments.of(
            bytes("{'key':'k','outcome':true,'x':" + "[".repeat(5000) + "}"), Reason.TOO_LARGE),
        Arguments.of(bytes("{'key':'\\ud800','outcome':true}"), Reason.BAD_ENCODING),
        Arguments.of(
            "{\"key\":\"\u00c0\u0080\",\"outcome\":true}".getBytes(StandardCharsets.ISO_8859_1),
            Reason.BAD_ENCODING));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("badValues")
  void aBadValueHasAReasonAndSparesItsNeighbours(byte[] value, Reason reason) {
    byte[] good = bytes("{'key':'é','outcome':true}");
    List<Event> events = List.of(Observation.of("é", true));
    assertThat(read(Arrays.asList(good, value, good, bytes("}"), good)))
        .containsExactly(events, reason, events, Reason.BAD_JSON, events);
  }

  @Property(seed = "1", tries = 2000)
  void aRecordReadsTheSameAfterOthersAsAlone(@ForAll long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    List<String> pieces =
        List.of(
            "{'key':'k','outcome':true}",
            "{'key':'k',",
            "'outcome':1}",
            "{'key':'j','outcome':0,'x':",
            "}",
            "[",
            "]",
            "1",
            "true",
            " ",
            "\n",
            "'",
            ",");
    List<byte[]> values =
        Stream.generate(() ->
                bytes(
                    random
                        .ints(random.nextInt(3), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining())))
            .limit(8)
            .toList();
    assertThat(read(values))
        .isEqualTo(values.stream().map(value -> read(List.of(value)).get(0)).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'key':1.10,'outcome':'YES','other':[{'key':2}]}       | {'key':'1.10','outcome':true}
          {'key':'k','successes':68.0,'failures':'2','arm':null} | {'key':'k','successes':68,'trials':70}
          {'key':'k','outcome':0,'time':1772323200}              | {'key':'k','outcome':false,'time':'2026-03-01T00:00:00Z'}
          {'key':'k','outcome':0,'time':1772323200500}           | {'key':'k','outcome':false,'time':'2026-03-01T00:00:00.500Z'}
          {'key':'k','outcome':0,'time':'2026-03-01 01:00+0100'} | {'key':'k','outcome':false,'time':'2026-03-01T00:00:00Z'}
          {'key':'k','outcome':0,'time':'2026/3/1 0:00:00 UTC'}  | {'key':'k','outcome':false,'time':'2026-03-01T00:00:00Z'}
          {'key':'k','outcome':0,'time':'2026-03-01'}            | {'key':'k','outcome':false,'time':'2026-03-01T00:00:00Z'}
          {'key':'k','outcome':0,'time':1772323200500900}        | {'key':'k','outcome':false,'time':'2026-03-01T00:00:00.500Z'}
          {'key':'k','outcome':0,'time':1772323200500000000}     | {'key':'k','outcome':false,'time':'2026-03-01T00:00:00.500Z'}
          {'key':'k','arm':'a','forget':true}                    | {'key':'k','arm':'a','forget':true}
          """)
  void readsEverySpelling(String given, String canonical) {
    assertThat(JsonOutput.encode(RecordReader.readOne(EventKind.OBSERVATIONS, bytes(given))))
        .asString(UTF_8)
        .isEqualTo(canonical.replace('\'', '"'));
  }

  @Test
  void inputsShareATopicAndSkipWhatNoneSelects() throws IOException {
    List<Mapping> mappings =
        requireNonNull(
            Configuration.load(Path.of("config/clicks.yaml")).mappingsByTopic().get("web-events"));
    List<byte[]> values =
        Stream.of(
                "{'type':'impression','page':{'slot':'top'},'banner':7,'impression_id':'i','forget':true}",
                "{'type':'click','impression_id':'i'}",
                "{'type':'scroll'}",
                "{'type':'impression','key':'k'}")
            .map(RecordReaderTest::bytes)
            .toList();
    assertThat(read(mappings, values))
        .containsExactly(
            List.of(Observation.of("top", false).withArm("7").withTrialId("i")),
            List.of(Reward.of("i")),
            List.of(),
            Reason.MISSING_FIELD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "arm: banner, "})
  void aClickThatNamesItsBannerRewardsOnlyThatOne(String mapped) throws IOException {
    String yaml =
        Files.readString(Path.of("config/clicks.yaml"))
            .replace("impression_id, arm: banner, ", "impression_id, " + mapped);
    List<Mapping> mappings =
        requireNonNull(Configuration.parse(yaml).mappingsByTopic().get("web-events"));
    assertThat(read(mappings, List.of(bytes("{'type':'click','impression_id':'i','banner':'b'}"))))
        .containsExactly(List.of(new Reward("i", null, "b", null)));
  }

  @ParameterizedTest
  @CsvSource({
    "sticky_key,stickyKey",
    "StickyKey,stickyKey",
    "stickyId,stickyKey",
    "stikcyKey,stickyKey",
    "arm,arms",
    "Arms,arms",
    "ID,id",
    "explian,explain"
  })
  void aNearMissOfARequestsFieldIsRefused(String given, String meant) {
    assertThatThrownBy(() ->
            RecordReader.readOne(EventKind.REQUESTS, bytes("{'key':'k','" + given + "':'x'}")))
        .hasMessage("a request has no field \"%s\"; did you mean %s?", given, meant);
  }

  @Test
  void aRequestsOtherFieldsAreIgnored() {
    assertThat(
            RecordReader.readOne(
                EventKind.REQUESTS,
                bytes("{'key':'k','uid':1,'plan':2,'user':{'ID':3},'arms':['a'],'arm':'b'}")))
        .isEqualTo(Request.of("k").withArms(List.of("a")));
  }

  @Test
  void anInputWithNoTrialIdsNarrowsNoReward() {
    Configuration settings =
        Configuration.parse(
            "inputs: [{topic: a, fields: {arm: country}}, {topic: b, fields: {trialId: id}}, {topic: c, as: rewards}]");
    assertThat(
            read(
                requireNonNull(settings.mappingsByTopic().get("c")),
                List.of(bytes("{'trialId':'i','country':'DE'}"))))
        .containsExactly(List.of(Reward.of("i")));
  }
}
