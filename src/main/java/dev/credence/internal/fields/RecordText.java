package dev.credence.internal.fields;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;

/** Reads a Kafka record's key, or one of its headers, as text. */
public final class RecordText {
  private RecordText() {}

  /**
   * A serializer of JSON puts quotes around a text, as the REST Proxy does, and they are no part of
   * it.
   */
  public static String of(byte[] bytes, String what) {
    String text = Utf8.decode(bytes, what);
    if (text.length() < 2 || !text.startsWith("\"") || !text.endsWith("\"")) {
      return text;
    }
    try (JsonParser parser = JsonWalker.FACTORY.createParser(text)) {
      String inside = parser.nextTextValue();
      return parser.nextToken() == null ? inside : text;
    } catch (IOException notJson) {
      return text;
    }
  }
}
