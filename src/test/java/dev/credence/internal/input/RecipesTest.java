package dev.credence.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Rig;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The recipes of docs/inputs.md, and the edges of each. */
class RecipesTest {
  private static final String PARTS =
      "inputs: [{topic: t, envelope: debezium, where: {plant: north}, fields: {key: line, outcome: bad}}]";

  private static Explanation explain(String yaml, @Nullable String key, @Nullable String record) {
    Configuration settings = Configuration.parse(yaml);
    String topic = settings.inputs().get(0).topic();
    Map<String, byte[]> headers = new HashMap<>();
    Matcher header = Pattern.compile("\\G(\\w+)=(\\S+) ").matcher(String.valueOf(record));
    int start = 0;
    for (; header.find(); start = header.end()) {
      headers.put(header.group(1), header.group(2).getBytes(UTF_8));
    }
    return Explanation.of(
        new RecordReader(
            requireNonNull(settings.mappingsByTopic().get(topic)), settings.formatOf(topic)),
        key == null ? null : key.getBytes(UTF_8),
        record == null ? null : record.substring(start).replace('\'', '"').getBytes(UTF_8),
        headers);
  }

  private static Explanation explain(String yaml, String record) {
    return explain(yaml, null, record);
  }

  private static String row(String plant, @Nullable Object bad) {
    return "{'plant':'" + plant + "','line':'a','bad':" + bad + "}";
  }

  private static Explanation change(String op, @Nullable String before, @Nullable String after) {
    return explain(PARTS, "{'before':" + before + ",'after':" + after + ",'op':'" + op + "'}");
  }

  @Test
  void everyRecipeGivesWhatItSays() throws IOException {
    List<MatchResult> recipes =
        Pattern.compile("```yaml\n([^`]*)```\n\n```text\n(.*)\n([^`]*)```")
            .matcher(Files.readString(Path.of("docs/inputs.md")))
            .results()
            .toList();
    assertThat(recipes)
        .hasSize(5)
        .allSatisfy(recipe ->
            assertThat(
                    explain(recipe.group(1), recipe.group(2)).events().stream()
                        .map(event -> "→ " + Rig.json(event)))
                .containsExactlyElementsOf(recipe.group(3).lines().toList()));
  }

  @Test
  void theCountsFollowATablesRows() {
    Observation bad = Observation.of("a", true);
    assertThat(change("r", null, row("north", true)).events()).containsExactly(bad);
    assertThat(change("d", row("north", true), null).events()).containsExactly(bad.retracted());
    assertThat(change("u", row("north", true), row("south", true)).events())
        .containsExactly(bad.retracted());
    assertThat(change("u", row("south", true), row("north", true)).events()).containsExactly(bad);
    assertThat(change("u", row("north", null), row("north", true)).events()).containsExactly(bad);
    assertThat(change("u", row("north", "'?'"), row("north", true)).events()).containsExactly(bad);
    assertThat(change("u", row("north", true), row("north", true)).problem())
        .isEqualTo("the update changes nothing that counts");
    assertThat(change("c", null, row("north", null)).problem())
        .isEqualTo("the row has no outcome yet");
    assertThat(
            explain(
                    PARTS,
                    "{'schema':{'op':1},'payload':{'op':'c','after':" + row("north", 1) + "}}")
                .events())
        .containsExactly(bad);

    Explanation spoilt = change("u", row("north", true), row("north", "'?'"));
    assertThat(spoilt.events()).containsExactly(bad.retracted());
    assertThat(spoilt.rejected()).isTrue();
  }

  @Test
  void aChangeWithoutItsOldRowIsRejectedWithTheCure() {
    assertThat(
            List.of(
                change("u", null, row("north", true)),
                change("d", "{'id':7}", null),
                change("d", "{'id':7,'plant':'','line':'','bad':false}", null)))
        .allSatisfy(found -> {
          assertThat(found.rejected()).isTrue();
          assertThat(found.events()).isEmpty();
          assertThat(found.problem()).contains("REPLICA IDENTITY FULL");
        });
    assertThat(explain(PARTS, row("north", true)).problem()).contains("leave envelope out");
  }

  @Test
  void debeziumsDatesAreDays() {
    assertThat(
            explain(
                    PARTS,
                    "{'op':'c','after':{'plant':'north','line':'a','bad':true,'time':20513}}")
                .events())
        .containsExactly(Observation.of("a", true).withTime(Rig.START));
  }

  @Test
  void aListMayHoldNamesOrLieInAString() {
    String yaml =
        "inputs: [{topic: t, each: shown, fields: {arm: ., key: /shown/0}, outcome: false}]";
    List<Event> both =
        List.of(Observation.of("a", false).withArm("a"), Observation.of("a", false).withArm("7"));
    assertThat(explain(yaml, "{'shown':['a',7]}").events()).isEqualTo(both);
    assertThat(explain(yaml, "{'shown':'[\\'a\\',7]'}").events()).isEqualTo(both);
    assertThat(explain(yaml, "{'shown':[]}").problem()).isEqualTo("the list in \"shown\" is empty");
    assertThat(explain(yaml, "{'Shown':[]}").hints())
        .contains("there is no field \"shown\"; the nearest is \"Shown\"");
    assertThat(explain(yaml, "{'shown':['a',{}]}"))
        .returns(true, Explanation::rejected)
        .returns(List.of(), Explanation::events);
  }

  @Test
  void aSkippedRecordNamesTheNearestField() {
    String yaml = "inputs: [{topic: t, where: {type: view}}]";
    assertThat(explain(yaml, "{'TYPE':'view'}").hints())
        .containsExactly("there is no field \"type\"; the nearest is \"TYPE\"");
    assertThat(explain(yaml, "ce_type=view {'a':1}").hints())
        .containsExactly("there is no field \"type\"; the nearest is \"header:ce_type\"");
    assertThat(explain(yaml, "{'payload':'{\\'type\\':1}'}").hints())
        .containsExactly("there is no field \"type\"; the nearest is \"/payload/type\"");
    assertThat(explain(yaml, "{'type':'scroll'}").problem())
        .isEqualTo("where wants \"type\" to be \"view\", but it is \"scroll\"");
  }

  @Test
  void aQuotedRecordKeyIsTheTextInside() {
    assertThat(
            Stream.of("line-7", "\"line-7\"", "\"line\\u002d7\"")
                .flatMap(key -> explain("", key, "true").events().stream()))
        .hasSize(3)
        .containsOnly(Observation.of("line-7", true));
    assertThat(explain("", "\"a\" \"b\"", "true").events())
        .containsExactly(Observation.of("\"a\" \"b\"", true));
  }

  @Test
  void aTombstoneIsRejectedOnlyOnCredencesOwnTopics() {
    assertThat(explain(PARTS, "k", null).rejected()).isFalse();
    assertThat(explain("", "k", null).rejected()).isTrue();
  }

  @Test
  void onAUsersTopicOnlyAMappedFieldRetracts() {
    String record = "{'key':'k','outcome':true,'retract':true}";
    Observation seen = Observation.of("k", true);
    assertThat(explain("", record).events()).containsExactly(seen.retracted());
    assertThat(explain("inputs: [{topic: t}]", record).events()).containsExactly(seen);
    assertThat(explain("inputs: [{topic: t, fields: {retract: retract}}]", record).events())
        .containsExactly(seen.retracted());
    assertThat(
            explain("inputs: [{topic: credence.rewards}]", "{'trialId':'1','retract':true}")
                .problem())
        .contains("retract its trial");
  }

  @Test
  void framedJsonNeedsNoRegistryAndOtherFramedValuesSayThatTheyDo() {
    assertThat(explain("", "\0\0\0\0\7{'key':'k','outcome':1}").events())
        .containsExactly(Observation.of("k", true));
    assertThat(explain("", "\0\0\0\0\7\2k\1").problem())
        .contains("schema id 7", "schemaRegistry.url");
  }

  @Test
  void twoInputsOnOneTableDoNotSpoilEachOther() {
    String yaml =
        "inputs: [{topic: t, envelope: debezium, fields: {key: line, outcome: bad}}, {topic: t, envelope: debezium, fields: {key: inspector, outcome: bad}}]";
    assertThat(explain(yaml, "{'op':'c','after':" + row("north", true) + "}"))
        .returns(true, Explanation::rejected)
        .returns(List.of(Observation.of("a", true)), Explanation::events);
  }

  @Test
  void aColumnWithNoZoneIsInTheInputs() {
    String yaml =
        "inputs: [{topic: t, envelope: debezium, key: k, timeZone: Europe/Paris, fields: {time: at}}]";
    assertThat(explain(yaml, "{'op':'c','after':{'outcome':true,'at':1772326800000000}}").events())
        .containsExactly(Observation.of("k", true).withTime(Rig.START));
    assertThat(explain(yaml, "{'op':'d','before':{'outcome':false,'at':0}}").problem())
        .contains("REPLICA IDENTITY FULL");
  }
}
