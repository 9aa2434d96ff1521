package dev.credence.internal.cli;

import dev.credence.internal.app.Demo;
import dev.credence.internal.app.Resources;
import dev.credence.internal.app.Service;
import dev.credence.internal.broker.Ports;
import dev.credence.internal.options.ConfigOption;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Run everything with simulated traffic, in a temporary folder.")
final class DemoCommand implements Callable<Integer> {
  @Mixin private ConfigOption config;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "The dashboard's port (default: the settings', or any free one).")
  private @Nullable Integer httpPort;

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      description = "The broker's port (default: any free one).")
  private int kafkaPort;

  private final Terminal terminal;

  DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    int usualPort = config.load().http().port();
    Configuration settings =
        Demo.settings()
            .withHttpPort(httpPort != null ? httpPort : Ports.isFree(usualPort) ? usualPort : 0);
    Resources.runUntilExit(resources -> {
      Path folder = Files.createTempDirectory("credence-demo");
      resources.<AutoCloseable>open(() -> () -> PathUtils.deleteDirectory(folder));
      terminal.say("Starting the demo...");
      Service service =
          Service.start(settings.withDataDir(folder), kafkaPort, resources, terminal::say);
      resources.open(() -> new Demo(service.settings(), terminal::say));
      terminal.say("  Dashboard  " + service.url());
      terminal.say("  Kafka      " + service.settings().bootstrapServers().orElseThrow());
      terminal.say(
          "The demo is running, with four days of history: plant/line-5 has gone bad, and plant/line-2 will in a minute. Ctrl-C stops it.");
      service.awaitEnd();
    });
    return 0;
  }
}
