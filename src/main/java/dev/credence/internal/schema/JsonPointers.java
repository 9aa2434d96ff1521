package dev.credence.internal.schema;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.stream.Stream;

/** Lists the fields of a JSON value, as a schema lists those of a binary one. */
final class JsonPointers {
  private static final ObjectMapper JSON = new ObjectMapper();

  private JsonPointers() {}

  /** Of a list, only the first item is looked at. */
  static List<String> in(String json) {
    return in(TextNode.valueOf(json), "", 0).distinct().toList();
  }

  private static Stream<String> in(JsonNode given, String at, int depth) {
    JsonNode node = given.isTextual() ? parse(given.asText()) : given;
    Stream<String> inside =
        depth == BinarySchema.DEEPEST_LISTED
            ? Stream.empty()
            : node.isArray() && !node.isEmpty()
                ? in(node.get(0), at + "/0", depth + 1)
                : node.properties().stream()
                    .flatMap(field ->
                        in(
                            field.getValue(),
                            at + JsonPointer.empty().appendProperty(field.getKey()),
                            depth + 1));
    return Stream.concat(Stream.of(at), inside);
  }

  private static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException plainText) {
      return JSON.missingNode();
    }
  }
}
