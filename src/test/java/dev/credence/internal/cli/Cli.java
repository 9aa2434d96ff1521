package dev.credence.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.credence.internal.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** One run of the command line, in this process. */
public record Cli(int status, String out, String err) {
  public static Cli run(String input, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false), args);
    return new Cli(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  public List<JsonNode> lines() {
    assertThat(status).as(err).isZero();
    return out.lines().map(Cli::json).toList();
  }

  public static JsonNode json(String text) {
    try {
      return Holder.MAPPER.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Holder {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }
}
