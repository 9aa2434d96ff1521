package dev.credence.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A contender or a broker in a JVM of its own. All get the options that Credence runs with. */
final class Jvm implements AutoCloseable {
  private static final String APPLICATION =
      Path.of("target/credence-app.jar").toAbsolutePath()
          + File.pathSeparator
          + Path.of("bench/target/classes").toAbsolutePath();

  final Process process;
  private final Path log;

  private static Jvm java(Path folder, String heap, String classPath, String main, String... args)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "java",
                hugePages(),
                options("jvm"),
                options("service"),
                "-Xmx" + heap,
                "-cp",
                classPath));
    command.add(main);
    command.addAll(List.of(args));
    return new Jvm(folder, new ProcessBuilder(command));
  }

  /** The launcher asks for these where Linux gives them only on request. */
  private static String hugePages() throws IOException {
    Path mode = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");
    return Files.exists(mode) && Files.readString(mode).contains("[madvise]")
        ? "-XX:+UseTransparentHugePages"
        : "-Dhuge.pages=none";
  }

  private static String options(String name) {
    return "@" + Path.of("bin", name + ".options").toAbsolutePath();
  }

  /** Runs the peer of a command, with the options and the heap that the command gets. */
  static Jvm commandPeer(Path folder, Class<?> main, String argument) throws IOException {
    return new Jvm(
        folder,
        new ProcessBuilder(
            "java",
            hugePages(),
            options("jvm"),
            "-Xmx256m",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName(),
            argument));
  }

  /** Runs a command as users do, within a 256 MB heap. */
  static Jvm launcher(Path folder, String... args) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(Path.of("bin/credence").toAbsolutePath().toString()), Stream.of(args))
                .toList());
    builder.environment().put("JAVA_OPTS", "-Xmx256m");
    return new Jvm(folder, builder);
  }

  private Jvm(Path folder, ProcessBuilder builder) throws IOException {
    log = Files.createTempFile(folder, "jvm", ".log");
    process =
        builder
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  static Jvm credence(Path folder, String heap, String... args) throws IOException {
    return java(folder, heap, APPLICATION, "dev.credence.internal.cli.Main", args);
  }

  static Jvm peer(Path folder, String heap, Class<?> main, String... args) throws IOException {
    String first =
        main == FlinkPeer.class
            ? Path.of("bench/target/flink").toAbsolutePath() + "/*" + File.pathSeparator
            : "";
    return java(folder, heap, first + System.getProperty("java.class.path"), main.getName(), args);
  }

  /** Waits for the process to print something that matches, and returns the match. */
  MatchResult awaitPrinted(String pattern) throws IOException, InterruptedException {
    for (int tries = 0; tries < 30_000; tries++) {
      boolean alive = process.isAlive();
      Optional<MatchResult> found =
          Pattern.compile(pattern).matcher(Files.readString(log)).results().findFirst();
      if (found.isPresent()) {
        return found.get();
      } else if (!alive) {
        break;
      }
      Thread.sleep(20);
    }
    throw failure("never printed " + pattern);
  }

  IllegalStateException failure(String problem) throws IOException {
    return new IllegalStateException("the process " + problem + ":\n" + Files.readString(log));
  }

  long cpuNanos() {
    return process.info().totalCpuDuration().orElseThrow().toNanos();
  }

  @Override
  public void close() {
    process.destroy();
    process
        .onExit()
        .completeOnTimeout(process, 10, TimeUnit.SECONDS)
        .join()
        .destroyForcibly()
        .onExit()
        .join();
  }
}
