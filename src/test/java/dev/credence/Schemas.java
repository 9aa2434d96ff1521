package dev.credence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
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
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(schema.toString())
                .validate(value.toString(), InputFormat.JSON))
        .as("%s", value)
        .isEmpty();
  }
}
