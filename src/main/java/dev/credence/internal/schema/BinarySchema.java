package dev.credence.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.fields.FieldValues;
import dev.credence.message.BadInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The schema that Avro or Protobuf records were written with. Threads may share it. */
public interface BinarySchema {
  /** A list of fields goes no deeper than this, since a schema can contain itself. */
  int DEEPEST_LISTED = 5;

  /**
   * Fills slots from the records of one schema, and skips the fields that nothing maps. It is for
   * one thread.
   */
  interface Decoder {
    /**
     * Reads from a byte to the value's end. Throws {@link BadInput} if that is not one record of
     * the schema.
     */
    void decode(byte[] value, int from);
  }

  Decoder decoderFor(FieldValues values);

  /** Returns JSON Pointers to the fields that the record at this byte can have. */
  List<String> pointers(byte[] value, int from);

  /** Reads an {@code .avsc} file or, with a message's name, a Protobuf descriptor set. */
  static BinarySchema ofFile(byte[] file, @Nullable String message) {
    try {
      return message == null
          ? new AvroSchema(new String(file, UTF_8).replace("\uFEFF", ""), List.of())
          : ProtobufSchema.ofDescriptorSet(file, message);
    } catch (NoClassDefFoundError e) {
      throw new IllegalArgumentException(
          "this needs "
              + (message == null ? "org.apache.avro:avro" : "com.google.protobuf:protobuf-java")
              + " on the class path",
          e);
    }
  }
}
