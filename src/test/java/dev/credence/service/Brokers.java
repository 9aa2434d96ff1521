package dev.credence.service;

import dev.credence.internal.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Real brokers for the tests. */
public final class Brokers {
  private static final class Shared {
    static final EmbeddedBroker BROKER = start();

    private static EmbeddedBroker start() {
      try {
        Path folder = Files.createTempDirectory(Path.of("target"), "broker");
        EmbeddedBroker broker =
            EmbeddedBroker.start(folder, 0, Map.of("log.cleaner.backoff.ms", "500"));
        Runtime.getRuntime()
            .addShutdownHook(
                new Thread(() -> {
                  broker.close();
                  FileUtils.deleteQuietly(folder.toFile());
                }));
        return broker;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Brokers() {}

  /** Returns the address of the one broker that most tests share. */
  public static String shared() {
    return Shared.BROKER.bootstrapServers();
  }

  /** Starts a broker that can be killed, with some properties replaced. */
  static Child separate(Path folder, String name, int port, String... properties) {
    return Child.java(
        folder,
        Brokers.class.getName(),
        Stream.concat(Stream.of(name, String.valueOf(port)), Stream.of(properties)).toList());
  }

  public static void main(String[] args) throws InterruptedException {
    Map<String, String> overrides =
        Stream.of(args)
            .skip(2)
            .map(pair -> pair.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    try (EmbeddedBroker broker =
        EmbeddedBroker.start(Path.of(args[0]), Integer.parseInt(args[1]), overrides)) {
      System.out.println(broker.bootstrapServers() + " is running");
      Thread.currentThread().join();
    }
  }
}
