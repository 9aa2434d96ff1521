package dev.credence.bench;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;

/** Whole commands, the JVM's start included, on small and large inputs. */
public final class CommandBench {
  private static final Map<String, String> FEATURES =
      new TreeMap<>(
          Map.of(
              "a half-life",
              "memory: {halfLife: 1h}",
              "a window",
              "memory: {window: 1h}",
              "levels and inspection",
              "levels: [{name: low, upTo: 0.01}, {name: high}], inspection: {sensitivity: 0.9, specificity: 0.99}",
              "a 10,001-point grid",
              "grid: {from: 0, to: 1, points: 10001}",
              "an adaptive memory and an alert",
              "memory: adaptive, prior: {mean: 0.02, strength: 200}, alerts: [{name: high, above: 0.04}]",
              "an alert",
              "memory: {halfLife: 1h}, prior: {mean: 0.02, strength: 200}, alerts: [{name: high, above: 0.04}]"));

  private CommandBench() {}

  /** The peer of {@code analyze}: FastCSV reading a file, and doing nothing with it. */
  public static void main(String[] args) throws IOException {
    try (CsvReader<CsvRecord> rows = CsvReader.builder().ofCsvRecord(Path.of(args[0]))) {
      System.out.println(rows.stream().mapToLong(CsvRecord::getFieldCount).sum());
    }
  }

  static void run(boolean quick) throws Exception {
    int rows = quick ? 2_000_000 : 10_000_000;
    try (Stage stage = new Stage()) {
      Path folder = stage.folder;
      write(folder.resolve("tiny.csv"), 10, 1, 1, true);
      write(folder.resolve("million.csv"), 1_000_000, 20, 3, true);
      write(folder.resolve("arms.csv"), 1_000_000, 1, 1000, true);
      write(folder.resolve("keys.csv"), 1_000_000, 100_000, 1, true);
      time("analyze, 10 rows", () -> Jvm.launcher(folder, "analyze", "tiny.csv"));
      for (boolean withTime : new boolean[] {false, true}) {
        write(folder.resolve("large.csv"), rows, 100, 3, withTime);
        String file = "%,d rows%s".formatted(rows, withTime ? " with times" : "");
        time(
            "FastCSV alone, " + file,
            () -> Jvm.commandPeer(folder, CommandBench.class, "large.csv"));
        time("analyze, " + file, () -> Jvm.launcher(folder, "analyze", "large.csv"));
      }
      time("analyze, a million rows", () -> Jvm.launcher(folder, "analyze", "million.csv"));
      time("  with 1,000 arms", () -> Jvm.launcher(folder, "analyze", "arms.csv"));
      time("  with 100,000 keys", () -> Jvm.launcher(folder, "analyze", "keys.csv"));
      for (Map.Entry<String, String> feature : FEATURES.entrySet()) {
        Files.writeString(
            folder.resolve("feature.yaml"), "models: [{match: '*', " + feature.getValue() + "}]");
        time(
            "  with " + feature.getKey(),
            () -> Jvm.launcher(folder, "analyze", "million.csv", "--config=feature.yaml"));
      }
      String servers = "--bootstrap-servers=" + stage.servers;
      stage.createTopic("credence.observations", Map.of());
      time("send, 10 rows", () -> Jvm.launcher(folder, "send", "tiny.csv", servers));
      time("send, a million rows", () -> Jvm.launcher(folder, "send", "million.csv", servers));
      time(
          "tail, three million records",
          () -> Jvm.launcher(folder, "tail", "observations", "--until-end", servers));
      for (String start : List.of("first start", "start after a kill")) {
        long began = System.nanoTime();
        try (Jvm jvm =
            Jvm.credence(
                folder, "1g", "run", "--kafka-port=0", "--http-port=0", "--data-dir=own")) {
          jvm.awaitPrinted("is running");
          System.out.printf(
              "  %-46s %6.2f s%n", "run, " + start, (System.nanoTime() - began) / 1e9);
          jvm.process.destroyForcibly();
        }
      }
    }
  }

  private static void write(Path file, int rows, int keys, int arms, boolean withTime)
      throws IOException {
    RandomGenerator random = new SplittableRandom(1);
    try (java.io.Writer out = Files.newBufferedWriter(file)) {
      out.write((withTime ? "time," : "") + "serial,key,arm,outcome\n");
      for (int row = 0; row < rows; row++) {
        out.write(withTime ? Instant.ofEpochSecond(1_770_000_000L + row) + "," : "");
        out.write(
            "SN"
                + row
                + ",line-"
                + random.nextInt(keys)
                + ",supplier-"
                + random.nextInt(arms)
                + ","
                + (random.nextInt(50) == 0)
                + "\n");
      }
    }
  }

  private static void time(String title, Callable<Jvm> command) throws Exception {
    double[] seconds = new double[3];
    for (int run = 0; run < seconds.length; run++) {
      long start = System.nanoTime();
      try (Jvm jvm = command.call()) {
        if (jvm.process.waitFor() != 0) {
          throw jvm.failure("failed");
        }
      }
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    System.out.printf("  %-46s %6.2f s%n", title, seconds[1]);
  }
}
