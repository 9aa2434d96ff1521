package dev.credence.internal.fields;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Fills slots from a JSON value in one pass, and skips whatever no mapping reads. */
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

  private final FieldValues values;
  private final JsonScanner scanner;

  public JsonWalker(FieldValues values) {
    this.values = values;
    scanner = new JsonScanner(values);
  }

  /** Reads the one value that fills a part of an array, or throws {@link BadInput}. */
  public void walk(byte[] json, int from, int to) {
    if (!scanner.scan(json, from, to)) {
      walkWithJackson(json, from, to);
    }
  }

  /** Reads the value that starts at the parser's current token, and stops on its last token. */
  public void walk(JsonParser parser) throws IOException {
    values.clear();
    values.otherNames.clear();
    JsonToken token = parser.currentToken();
    if (token == null) {
      throw new BadInput(Reason.BAD_JSON, "the value is empty");
    } else if (token == JsonToken.START_OBJECT) {
      walkObject(parser, values.root);
    } else if (token == JsonToken.START_ARRAY) {
      parser.skipChildren();
      throw new BadInput(Reason.BAD_JSON, "the value is a list, where one event should be");
    } else if (!walkInside(values.root, parser.getText())) {
      values.set(FieldValues.BARE, parser.getText());
    }
  }

  /**
   * Reads the object or the list that a string holds. If it holds neither, this fills nothing and
   * returns false.
   */
  boolean walkInside(Place place, String text) {
    String json = text.stripLeading();
    if (!json.startsWith("{") && (!json.startsWith("[") || place == values.root)) {
      return false;
    }
    // Protobuf has put its default here.
    values.clear(place);
    try (JsonParser parser = FACTORY.createParser(json)) {
      parser.nextToken();
      visit(parser, place);
      if (parser.nextToken() == null) {
        return true;
      }
    } catch (IOException | BadInput e) {
      // A string may hold anything, and the record may be one that no input selects.
    }
    values.clear(place);
    return false;
  }

  private void walkObject(JsonParser parser, Place object) throws IOException {
    int fields = 0;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      Place place = object.field(name);
      if (place == null && values.keepsOtherNames && object == values.root) {
        values.otherNames.add(name);
      }
      visit(parser, place);
      fields++;
    }
    values.putObject(object, fields);
  }

  private void visit(JsonParser parser, @Nullable Place place) throws IOException {
    if (place == null) {
      parser.skipChildren();
      return;
    }
    values.checkIsFirst(place);
    switch (parser.currentToken()) {
      case START_OBJECT -> walkObject(parser, place);
      case START_ARRAY -> walkArray(parser, place);
      case VALUE_NULL -> values.putNull(place);
      case VALUE_STRING -> values.putString(place, parser.getText());
      default -> values.putWord(place, parser.getText());
    }
  }

  private void walkArray(JsonParser parser, Place array) throws IOException {
    values.putList(array, false);
    for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
      visit(parser, array.item(index));
      values.endItem(array);
    }
  }

  void walkWithJackson(byte[] json, int from, int to) {
    Utf8.decode(json, from, to, "the value");
    try (JsonParser parser = FACTORY.createParser(json, from, to - from)) {
      parser.nextToken();
      walk(parser);
      if (parser.nextToken() != null) {
        throw new BadInput(Reason.BAD_JSON, "there is more after the JSON value");
      }
    } catch (IOException e) {
      throw explain(e);
    }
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
