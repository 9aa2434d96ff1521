package dev.credence.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.JsonWalker;
import dev.credence.internal.fields.Utf8;
import dev.credence.internal.input.EventReader;
import dev.credence.internal.input.Mapping;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads events from JSON Lines, or from JSON that is a list or is spread over lines. */
public final class JsonFile {
  private static final Pattern NOT_BY_LINE = Pattern.compile("\\s*(\\[|\\{\\s*\\R)");

  private final FieldValues values;

  /** Fields that were asked for by name, and that no event has had so far. */
  private final Set<String> unseen = new TreeSet<>();

  private final boolean keyIsRow;
  private long rows;
  private long lastLine;
  private final JsonWalker walker;
  private final EventReader reader;
  private final EventSink sink;

  /** Prepares to read by a mapping. */
  public JsonFile(Mapping mapping, boolean keyIsRow, EventSink sink) {
    this.keyIsRow = keyIsRow;
    values = Mapping.slotsFor(List.of(mapping), FieldValues.Dialect.JSON);
    walker = new JsonWalker(values);
    reader = new EventReader(mapping, values);
    this.sink = sink;
    mapping.fields().values().forEach(unseen::addAll);
  }

  /** Reads an object, a list or JSON Lines from bytes. Throws {@link BadFile} for broken JSON. */
  public void read(byte[] json) throws IOException {
    readValues(new StringReader(Utf8.decode(json, "the body")));
  }

  void read(Reader text, String sample) throws IOException {
    if (NOT_BY_LINE.matcher(sample).lookingAt()) {
      readValues(text);
    } else {
      readLines(new Lines(text, Limits.VALUE_BYTES));
    }
    if (lastLine > 0 && !unseen.isEmpty()) {
      throw new BadFile(
          lastLine,
          "no event so far has the field "
              + BadInput.quote(unseen.iterator().next())
              + "; check its spelling. A nested field is a JSON Pointer, such as /page/slot");
    }
  }

  /** Reads line by line, so that it can go on after a broken one. */
  private void readLines(Lines lines) throws IOException {
    for (String line = lines.next(); line != null; line = lines.next()) {
      String value = line;
      if (!value.isBlank() && !value.startsWith("#") && !value.startsWith("//")) {
        deliver(lines.number(), () -> walkLine(value));
      }
    }
  }

  private void walkLine(String line) {
    if (line.length() > Limits.VALUE_BYTES) {
      throw new BadInput(
          Reason.TOO_LARGE,
          "the line is longer than the limit of " + Limits.VALUE_BYTES + " bytes");
    }
    if (EventFile.isUndecodable(line)) {
      throw EventFile.undecodable();
    }
    byte[] json = line.getBytes(UTF_8);
    walker.walk(json, 0, json.length);
  }

  private void readValues(Reader text) throws IOException {
    try (JsonParser parser = JsonWalker.FACTORY.createParser(text)) {
      try {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
          boolean opensTheList =
              token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot();
          if (!opensTheList && token != JsonToken.END_ARRAY) {
            long line = parser.currentTokenLocation().getLineNr();
            walker.walk(parser);
            deliver(line, this::checkDecoded);
          }
        }
      } catch (JsonProcessingException e) {
        throw new BadFile(parser.currentLocation().getLineNr(), JsonWalker.explain(e).getMessage());
      } catch (BadInput e) {
        throw new BadFile(parser.currentLocation().getLineNr(), e.getMessage());
      }
    }
  }

  private void checkDecoded() {
    if (values.anyText(EventFile::isUndecodable)) {
      throw EventFile.undecodable();
    }
  }

  private void deliver(long line, Runnable fillCells) {
    rows++;
    try {
      fillCells.run();
      lastLine = line;
      if (!unseen.isEmpty()) {
        unseen.removeIf(
            source -> values.kind(values.sources.indexOf(source)) != FieldValues.Kind.ABSENT);
      }
      Event event = reader.read(EventFile.rowKey(keyIsRow, rows));
      reader.probability().ifPresent(sink::chosenWith);
      sink.event(event, line);
    } catch (BadInput bad) {
      sink.bad(bad, line);
    }
  }
}
