package dev.credence.internal.schema;

import dev.credence.internal.fields.FieldValues;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** An Avro schema. */
final class AvroSchema implements BinarySchema {
  private final Schema schema;

  /**
   * Takes the schemas that it refers to, each after those that it needs itself. Throws {@link
   * IllegalArgumentException} for a text that is no schema.
   */
  AvroSchema(String text, Collection<String> references) {
    // Registries hold schemas whose names and defaults Avro's own checks would refuse.
    Schema.Parser parser =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    try {
      references.forEach(parser::parse);
      schema = parser.parse(text);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("it is not an Avro schema: " + e.getMessage(), e);
    }
  }

  @Override
  public Decoder decoderFor(FieldValues values) {
    return new AvroDecoder(schema, values);
  }

  @Override
  public List<String> pointers(byte[] value, int from) {
    return pointers(schema, "", 0).distinct().toList();
  }

  private static Stream<String> pointers(Schema schema, String at, int depth) {
    Stream<String> inside =
        depth == DEEPEST_LISTED
            ? Stream.empty()
            : switch (schema.getType()) {
              case RECORD ->
                  schema.getFields().stream()
                      .flatMap(
                          field -> pointers(field.schema(), at + "/" + field.name(), depth + 1));
              case ARRAY -> pointers(schema.getElementType(), at + "/0", depth + 1);
              case UNION ->
                  schema.getTypes().stream().flatMap(branch -> pointers(branch, at, depth));
              default -> Stream.empty();
            };
    return Stream.concat(Stream.of(at), inside);
  }
}
