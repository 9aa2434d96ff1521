package dev.credence.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.Field;
import dev.credence.internal.input.Layout;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.schema.BinarySchema;
import dev.credence.internal.spelling.Outcomes;
import dev.credence.internal.spelling.Times;
import dev.credence.internal.spelling.WholeNumbers;
import dev.credence.message.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code inputs}, and adds Credence's own three topics to them. */
final class InputReader {
  private InputReader() {}

  static List<Input> read(Setting list, Map<Topic, String> ownTopics, Rules rules) {
    List<Input> inputs = new ArrayList<>();
    Set<List<Object>> seen = new HashSet<>();
    for (Setting item : list.items()) {
      Input input = input(item, ownTopics);
      checkNoLoop(item, input, ownTopics, rules);
      if (!seen.add(identity(input))) {
        throw item.bad("this input is listed twice, so its events would count twice");
      }
      if (inputs.stream()
          .anyMatch(other ->
              other.topic().equals(input.topic()) && other.fromLatest() != input.fromLatest())) {
        throw item.get("from").bad("inputs that share a topic must have the same from");
      }
      if (list.items().stream()
          .anyMatch(other ->
              other.get("topic").optional(Setting::text).orElse("").equals(input.topic())
                  && !schemaOf(other).equals(schemaOf(item)))) {
        throw item.get("schema")
            .bad("inputs that share a topic must have the same schema and message");
      }
      inputs.add(input);
    }
    List<String> trialsArm = armOfTrials(inputs);
    inputs.replaceAll(input ->
        input.mapping().kind() == EventKind.REWARDS
                && !input.mapping().fields().containsKey(Field.ARM)
            ? new Input(
                input.topic(),
                input.fromLatest(),
                input.mapping().withTrialsArm(trialsArm),
                input.schema())
            : input);
    for (EventKind kind : EventKind.values()) {
      String topic = requireNonNull(ownTopics.get(Topic.of(kind)));
      if (inputs.stream().noneMatch(input -> input.topic().equals(topic))) {
        inputs.add(new Input(topic, false, Mapping.standard(kind), null));
      }
    }
    return List.copyOf(inputs);
  }

  /**
   * Returns where the inputs of trials have their arm, if they agree. Banners that are shown
   * together often share an id, and a click that names one of them must not credit them all.
   */
  private static List<String> armOfTrials(List<Input> inputs) {
    List<List<String>> sources =
        inputs.stream()
            .map(Input::mapping)
            .filter(mapping ->
                mapping.kind() == EventKind.OBSERVATIONS
                    && mapping.fields().containsKey(Field.TRIAL_ID))
            .map(mapping -> mapping.sources(Field.ARM))
            .distinct()
            .toList();
    return sources.size() == 1 && sources.getFirst().stream().noneMatch(Layout::isInItem)
        ? sources.getFirst()
        : List.of();
  }

  /** What an input counts, however it is spelt. */
  private static List<Object> identity(Input input) {
    Mapping mapping = input.mapping();
    return List.of(
        input.topic(),
        mapping.kind(),
        mapping.where(),
        mapping.layout(),
        Arrays.stream(Field.values())
            .filter(field -> field != Field.TIME)
            .map(mapping::sources)
            .toList(),
        Optional.ofNullable(mapping.key()),
        Optional.ofNullable(mapping.outcome()));
  }

  private static Input input(Setting input, Map<Topic, String> ownTopics) {
    input.allow(
        "topic",
        "from",
        "as",
        "schema",
        "message",
        "envelope",
        "each",
        "where",
        "fields",
        "key",
        "outcome",
        "trueWhen",
        "falseWhen",
        "timeFormat",
        "timeZone");
    String topic = SettingsReader.topicName(input.get("topic"));
    EventKind ownKind =
        Arrays.stream(EventKind.values())
            .filter(kind -> topic.equals(ownTopics.get(Topic.of(kind))))
            .findFirst()
            .orElse(EventKind.OBSERVATIONS);
    EventKind kind =
        input
            .get("as")
            .optional(as ->
                EventKind.valueOf(
                    Values.oneOf(as, "observations", "rewards", "requests")
                        .toUpperCase(Locale.ROOT)))
            .orElse(ownKind);
    Map<Field, List<String>> fields = fields(input.get("fields"), kind);
    if (!topic.equals(ownTopics.get(Topic.OBSERVATIONS))) {
      // A field that happens to be called "forget" in someone's clickstream must not delete counts,
      // nor "set" pause an arm, nor "retract" take a trial back.
      fields.putIfAbsent(Field.FORGET, List.of());
      fields.putIfAbsent(Field.SET, List.of());
    }
    if (!ownTopics.containsValue(topic)) {
      fields.putIfAbsent(Field.RETRACT, List.of());
    }
    Mapping mapping =
        input.check(() ->
            new Mapping(
                kind,
                where(input.get("where")),
                fields,
                input
                    .get("key")
                    .optional(key -> key.check(() -> Limits.checkKey(key.text())))
                    .orElse(null),
                input.get("outcome").optional(Values::flag).orElse(null),
                new Outcomes(input.get("trueWhen").texts(), input.get("falseWhen").texts()),
                new Times(
                    input.get("timeFormat").optional(Setting::text).orElse(null),
                    input.get("timeZone").optional(Setting::text).orElse("UTC")),
                WholeNumbers.STANDARD,
                layout(input, kind, fields),
                List.of()));
    return new Input(
        topic,
        input
            .get("from")
            .optional(from -> Values.oneOf(from, "earliest", "latest"))
            .orElse("")
            .equals("latest"),
        mapping,
        schema(input, ownTopics.containsValue(topic)));
  }

  private static Layout layout(Setting input, EventKind kind, Map<Field, List<String>> fields) {
    String each = input.get("each").optional(Setting::text).orElse(null);
    if (each != null
        && (Layout.isInItem(each) || each.isEmpty() || each.startsWith(FieldValues.HEADER))) {
      throw input.get("each").bad("this must name a list in the record, such as /banners");
    }
    if (each == null
        && Stream.concat(
                input.get("where").entries().keySet().stream(),
                fields.values().stream().flatMap(List::stream))
            .anyMatch(Layout::isInItem)) {
      throw input.bad(
          "a source that starts with ./ lies inside an item of a list. Name that list, as in:\n  each: /banners");
    }
    boolean debezium =
        input.get("envelope").optional(envelope -> Values.oneOf(envelope, "debezium")).isPresent();
    if (debezium
        && (kind == EventKind.REQUESTS
            || Stream.of(Field.FORGET, Field.SET, Field.RETRACT)
                .anyMatch(field -> !fields.getOrDefault(field, List.of()).isEmpty()))) {
      throw input.get("envelope").bad("a table's rows can only be plain observations or rewards");
    }
    return new Layout(each, debezium, "");
  }

  private static List<Optional<String>> schemaOf(Setting input) {
    return Stream.of("schema", "message")
        .map(name -> input.get(name).optional(Setting::text))
        .toList();
  }

  private static @Nullable BinarySchema schema(Setting input, boolean ownTopic) {
    Setting file = input.get("schema");
    String message = input.get("message").optional(Setting::text).orElse(null);
    if (!file.isSet()) {
      if (message != null) {
        throw input
            .get("message")
            .bad(
                "this names a message in the descriptor set that schema gives; a registry's records name their own");
      }
      return null;
    }
    if (ownTopic) {
      throw file.bad("Credence's own topics hold JSON");
    }
    if (message == null && !file.text().matches("(?i).*\\.(avsc|json)")) {
      throw file.bad(
          "this must be an .avsc file, or a descriptor set with the message's full name in message. Make one with protoc --include_imports --descriptor_set_out");
    }
    try {
      byte[] bytes = Files.readAllBytes(file.check(file::file));
      return file.check(() -> BinarySchema.ofFile(bytes, message));
    } catch (IOException e) {
      throw file.bad("cannot read " + file.file());
    }
  }

  private static Map<String, Set<String>> where(Setting where) {
    Map<String, Set<String>> conditions = new LinkedHashMap<>();
    where
        .entries()
        .forEach((source, values) -> conditions.put(source, Set.copyOf(nonEmpty(values))));
    return conditions;
  }

  private static Map<Field, List<String>> fields(Setting given, EventKind kind) {
    given.allow(
        kind.fields().stream()
            .filter(field -> field != Field.PROBABILITY)
            .map(Field::label)
            .toArray(String[]::new));
    Map<Field, List<String>> fields = new EnumMap<>(Field.class);
    for (Field field : kind.fields()) {
      Setting sources = given.get(field.label());
      if (sources.items().size() > 1 && !field.canBeJoined()) {
        throw sources.bad(
            "this takes one field; only names and the time can be joined from several");
      }
      sources.optional(Setting::texts).ifPresent(texts -> fields.put(field, texts));
    }
    return fields;
  }

  private static List<String> nonEmpty(Setting values) {
    if (values.texts().isEmpty()) {
      throw values.bad("this needs a value, or a list of values");
    }
    return values.texts();
  }

  private static void checkNoLoop(
      Setting setting, Input input, Map<Topic, String> ownTopics, Rules rules) {
    for (Topic output : EnumSet.range(Topic.SNAPSHOTS, Topic.REJECTS)) {
      boolean learns = output == Topic.DECISIONS && input.mapping().kind() != EventKind.REQUESTS;
      if (input.topic().equals(ownTopics.get(output)) && !learns) {
        throw setting.bad(
            "Credence writes " + input.topic() + ", so reading it this way would never end");
      }
    }
    if (input.topic().equals(ownTopics.get(Topic.DECISIONS))
        && rules.models().stream().anyMatch(Model::onUpdate)
        && !Set.of("request").equals(input.mapping().where().get("trigger"))) {
      throw setting.bad(
          "with onUpdate, each decision read here would prompt another. Add:\n  where: {trigger: request}");
    }
  }
}
