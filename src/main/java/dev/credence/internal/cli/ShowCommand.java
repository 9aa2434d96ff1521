package dev.credence.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.options.ApiOptions;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.terminal.PosteriorTable;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.KeyPosteriors;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description =
        "Print a key's posteriors and choices, from a running instance: a table on a terminal, and otherwise JSON.")
final class ShowCommand implements Callable<Integer> {
  @Parameters(paramLabel = "KEY", description = "The key.")
  private String key;

  @Mixin private ApiOptions api;

  private final Terminal terminal;

  ShowCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    return api.call(
        "GET",
        "/v1/posteriors?key=" + URLEncoder.encode(key, UTF_8),
        new byte[0],
        terminal,
        json -> {
          if (terminal.showsOutput()) {
            PosteriorTable.print(JsonInput.decode(json, KeyPosteriors.class), terminal);
          } else {
            terminal.print(json);
          }
        });
  }
}
