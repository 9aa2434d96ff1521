package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Java process of the test's own, which can be killed or paused. */
final class Child implements AutoCloseable {
  static final String USUAL_HEAP = "1g";

  private final Process process;
  private final Path log;

  private Child(Path folder, List<String> command) {
    try {
      log = Files.createTempFile(folder, "process", ".log");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile());
      builder
          .environment()
          .keySet()
          .removeIf(name -> name.startsWith("CREDENCE_") && !name.equals("CREDENCE_LOG"));
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> onJava(String heap, List<String> arguments) {
    // The quick compiler alone starts faster, and these processes are short-lived.
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--sun-misc-unsafe-memory-access=allow"));
    command.addAll(arguments);
    return command;
  }

  /** Runs the launcher of an installation. */
  static Child installed(Path home, Path folder, String... arguments) {
    return new Child(
        folder,
        Stream.concat(Stream.of(home.resolve("bin/credence").toString()), Stream.of(arguments))
            .toList());
  }

  /** Runs the application jar. */
  static Child credence(Path folder, String... arguments) {
    return credence(List.of(), USUAL_HEAP, folder, arguments);
  }

  /**
   * Runs the application jar through a command, such as {@code env}, that ends by running its
   * arguments.
   */
  static Child credence(List<String> through, String heap, Path folder, String... arguments) {
    List<String> command = new ArrayList<>(through);
    command.addAll(
        onJava(
            heap, List.of("-jar", Path.of("target/credence-app.jar").toAbsolutePath().toString())));
    command.addAll(List.of(arguments));
    return new Child(folder, command);
  }

  static Child jar(Path folder, Path jar, String... options) {
    return new Child(
        folder,
        onJava(
            USUAL_HEAP,
            Stream.concat(Stream.of(options), Stream.of("-jar", jar.toAbsolutePath().toString()))
                .toList()));
  }

  static Child program(Path folder, List<String> command) {
    return new Child(folder, command);
  }

  /** Runs a class from the tests' class path. */
  static Child java(Path folder, String mainClass, List<String> arguments) {
    return new Child(
        folder,
        onJava(
            USUAL_HEAP,
            Stream.concat(
                    Stream.of("-cp", System.getProperty("java.class.path"), mainClass),
                    arguments.stream())
                .toList()));
  }

  String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Child awaitRunning() {
    Bed.eventually(() ->
        assertThat(output().contains("is running") || !process.isAlive()).as(output()).isTrue());
    assertThat(output()).contains("is running");
    return this;
  }

  /** Returns the word after a label that the process printed as it started. */
  String printed(String label) {
    return Pattern.compile("(?m)^  " + label + " +(\\S+)")
        .matcher(output())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  int awaitExit(Duration patience) {
    await().atMost(patience).until(() -> !process.isAlive());
    return process.exitValue();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  long pid() {
    return process.pid();
  }

  void signal(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  /** Sends SIGTERM, and waits. */
  void stop() {
    process.destroy();
    awaitExit(Duration.ofMinutes(1));
  }

  /** Sends SIGKILL. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  /** Finds a program, and skips the test if it is not installed. */
  static Path onPath(String program) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(folder -> Path.of(folder, program))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(found.isPresent(), program + " is not on the PATH");
    return found.orElseThrow();
  }
}
