package dev.credence.internal.cli;

import dev.credence.internal.options.ApiOptions;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.Request;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "decide", description = "Ask a running instance for one decision.")
final class DecideCommand implements Callable<Integer> {
  @Parameters(paramLabel = "KEY", description = "The key.")
  private String key;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "The decision's id (default: a unique one).")
  private @Nullable String id;

  @Option(
      names = "--arms",
      split = ",",
      paramLabel = "ARM",
      description = "The arms to choose among.")
  private @Nullable List<String> arms;

  @Option(
      names = "--sticky-key",
      paramLabel = "USER",
      description = "Keeps one choice for one user.")
  private @Nullable String stickyKey;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Fill this many slots with different arms.")
  private @Nullable Integer count;

  @Option(names = "--exclude", split = ",", paramLabel = "ARM", description = "Arms to leave out.")
  private @Nullable List<String> exclude;

  @Option(names = "--explain", description = "List every choice with its probability.")
  private boolean explain;

  @Mixin private ApiOptions api;

  private final Terminal terminal;

  DecideCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    return api.call(
        "POST",
        "/v1/decisions",
        JsonOutput.encode(new Request(key, id, arms, stickyKey, explain, count, exclude)),
        terminal,
        terminal::print);
  }
}
