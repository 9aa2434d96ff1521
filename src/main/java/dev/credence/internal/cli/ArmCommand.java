package dev.credence.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.internal.options.ApiOptions;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.Limits;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "arm", description = "Add or change an arm of a running instance.")
final class ArmCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "KEY", description = "The key.")
  private String key;

  @Parameters(
      index = "1",
      paramLabel = "ARM",
      description = "The arm. With no option, it is only added.")
  private String arm;

  @Option(names = "--pause", description = "Never choose it, but go on counting.")
  private boolean pause;

  @Option(names = "--resume", description = "Choose it again.")
  private boolean resume;

  @Option(names = "--payoff", paramLabel = "AMOUNT", description = "What a success is worth.")
  private @Nullable Double payoff;

  @Option(
      names = "--share",
      paramLabel = "SHARE",
      description = "Its fixed share of the decisions, from 0 to 1, or none.")
  private @Nullable String share;

  @Mixin private ApiOptions api;

  private final Terminal terminal;

  ArmCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (pause && resume) {
      throw new IllegalArgumentException("give either --pause or --resume");
    }
    ObjectNode set = JsonNodeFactory.instance.objectNode();
    if (pause || resume) {
      set.put("paused", pause);
    }
    if (payoff != null) {
      set.put("payoff", Limits.checkPayoff(payoff));
    }
    if (share != null) {
      set.put("share", share.equalsIgnoreCase("none") ? null : share);
    }
    return api.call(
        "PATCH",
        "/v1/arms?key=" + URLEncoder.encode(key, UTF_8) + "&arm=" + URLEncoder.encode(arm, UTF_8),
        set.toString().getBytes(UTF_8),
        terminal,
        accepted -> terminal.say("Sent. It applies with the key's next snapshot."));
  }
}
