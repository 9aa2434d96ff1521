package dev.credence.internal.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills cells from a JSON value in one pass, and skips whatever no mapping reads. */
public final class JsonWalker {
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.NESTING)
                  .maxNameLength(Limits.VALUE_BYTES)
                  .maxNumberLength(Limits.VALUE_BYTES)
                  .maxStringLength(Limits.VALUE_BYTES)
                  .build())
          .build();

  /** A place in the value: the slots it fills, and the places below it that fill any. */
  private static final class Place {
    int[] slots = {};
    final Map<String, Place> below = new HashMap<>();
  }

  private final FieldValues values;
  private final Place root = new Place();

  public JsonWalker(FieldValues values) {
    this.values = values;
    for (int slot = FieldValues.BARE + 1; slot < values.sources.size(); slot++) {
      Place place = root;
      for (String step : steps(values.sources.get(slot))) {
        place = place.below.computeIfAbsent(step, unused -> new Place());
      }
      place.slots = IntStream.concat(Arrays.stream(place.slots), IntStream.of(slot)).toArray();
    }
  }

  private static List<String> steps(String source) {
    if (!source.startsWith("/")) {
      return List.of(source);
    }
    return Stream.iterate(JsonPointer.compile(source), rest -> !rest.matches(), JsonPointer::tail)
        .map(JsonPointer::getMatchingProperty)
        .toList();
  }

  /** Reads the value that starts at the parser's current token, and stops on its last token. */
  public void walk(JsonParser parser) throws IOException {
    values.clear();
    values.otherNames.clear();
    JsonToken token = parser.currentToken();
    if (token == null) {
      throw new BadInput(Reason.BAD_JSON, "the value is empty");
    } else if (token == JsonToken.START_OBJECT) {
      walkObject(parser, root);
    } else if (token == JsonToken.START_ARRAY) {
      parser.skipChildren();
      throw new BadInput(Reason.BAD_JSON, "the value is a list, where one event should be");
    } else {
      values.set(FieldValues.BARE, FieldValues.Kind.SCALAR, parser.getText());
    }
  }

  private void walkObject(JsonParser parser, Place object) throws IOException {
    int fields = 0;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      Place place = object.below.get(name);
      if (place == null && values.keepsOtherNames && object == root) {
        values.otherNames.add(name);
      }
      visit(parser, place);
      fields++;
    }
    for (int slot : object.slots) {
      values.setFieldsIn(slot, fields);
    }
  }

  private void visit(JsonParser parser, @Nullable Place place) throws IOException {
    JsonToken token = parser.currentToken();
    if (place == null) {
      parser.skipChildren();
    } else if (token == JsonToken.START_OBJECT) {
      fill(place, FieldValues.Kind.OBJECT, "{...}");
      walkObject(parser, place);
    } else if (token == JsonToken.START_ARRAY) {
      walkArray(parser, place);
    } else {
      fill(
          place,
          token == JsonToken.VALUE_NULL ? FieldValues.Kind.NULL : FieldValues.Kind.SCALAR,
          parser.getText());
    }
  }

  private void walkArray(JsonParser parser, Place array) throws IOException {
    List<String> scalars = new ArrayList<>();
    int length = 0;
    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
        scalars.add(parser.getText());
      }
      visit(parser, array.below.get(Integer.toString(length++)));
    }
    if (scalars.size() < length) {
      fill(array, FieldValues.Kind.OTHER, "[...]");
    } else {
      Arrays.stream(array.slots).forEach(slot -> values.setList(slot, scalars));
    }
  }

  private void fill(Place place, FieldValues.Kind kind, String text) {
    for (int slot : place.slots) {
      values.set(slot, kind, text);
    }
  }

  /** Reads an input that must hold exactly one value, and closes the parser. */
  public void walkOnly(IoSupplier<JsonParser> input) {
    try (JsonParser parser = input.get()) {
      parser.nextToken();
      walk(parser);
      if (parser.nextToken() != null) {
        throw new BadInput(Reason.BAD_JSON, "there is more after the JSON value");
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** Opens a parser. */
  public interface IoSupplier<T> {
    T get() throws IOException;
  }

  public static BadInput explain(IOException failure) {
    if (failure instanceof StreamConstraintsException) {
      return new BadInput(
          Reason.TOO_LARGE,
          "the value is past the limit of %d levels of nesting or %d bytes"
              .formatted(Limits.NESTING, Limits.VALUE_BYTES));
    }
    String detail =
        failure instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : failure.toString();
    // What follows in the message is about Jackson's own settings and buffers, so it is cut
    // off.
    return new BadInput(
        Reason.BAD_JSON,
        "the value is not JSON: " + detail.split(" \\(start marker| \\(for |: enable `", 2)[0]);
  }
}
