package dev.credence.internal.output;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.message.Decision;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;

/**
 * Reads back what {@link JsonOutput} writes. Unknown fields are ignored, as later releases add
 * some.
 */
public final class JsonInput {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .addModule(new SimpleModule().addDeserializer(Instant.class, new InstantReader()))
          .build();

  private JsonInput() {}

  /** Decodes a snapshot, weights, decision, alert or reject, or all of a key's posteriors. */
  public static <T> T decode(byte[] json, Class<T> type) {
    try {
      ObjectNode tree = MAPPER.readValue(json, ObjectNode.class);
      if (type == Snapshot.class) {
        nestEstimate(tree);
      } else if (type == KeyPosteriors.class) {
        tree.path("snapshots").forEach(JsonInput::nestEstimate);
        tree.withArray("choices");
      } else if (type == Decision.class) {
        valueToText(tree);
        tree.path("slots").forEach(JsonInput::valueToText);
      }
      for (JsonNode choice : tree.path("choices")) {
        valueToText(choice);
        ((ObjectNode) choice).put("isNew", choice.path("new").asBoolean());
      }
      return MAPPER.treeToValue(tree, type);
    } catch (IOException e) {
      throw new UncheckedIOException("the value is not a " + type.getSimpleName(), e);
    }
  }

  private static void nestEstimate(JsonNode snapshot) {
    ((ObjectNode) snapshot)
        .set("estimate", MAPPER.createObjectNode().setAll((ObjectNode) snapshot));
  }

  private static void valueToText(JsonNode holder) {
    if (holder.has("value")) {
      ((ObjectNode) holder).put("value", holder.get("value").toString());
    }
  }

  private static final class InstantReader extends FromStringDeserializer<Instant> {
    InstantReader() {
      super(Instant.class);
    }

    @Override
    protected Instant _deserialize(String text, DeserializationContext context) {
      return Instant.parse(text);
    }
  }
}
