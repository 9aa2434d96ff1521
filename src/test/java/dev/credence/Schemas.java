package dev.credence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.credence.internal.cli.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Holds JSON against the published schemas. */
public final class Schemas {
  private Schemas() {}

  public static JsonNode of(String message) {
    try {
      return Cli.json(Files.readString(Path.of("topology/schemas", message + ".json")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void assertValid(JsonNode value, JsonNode schema) {
    assertThat(
            JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
                .getSchema(schema)
                .validate(value))
        .as("%s", value)
        .isEmpty();
  }
}
