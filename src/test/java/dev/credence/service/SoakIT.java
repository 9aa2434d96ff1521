package dev.credence.service;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.EventRecords;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.Observation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Twenty minutes on the embedded broker. It reads {@code /proc}, so it needs Linux. */
@Tag("long")
class SoakIT {
  private static final int SECONDS = 1200;

  @Test
  void memoryAndDiskLevelOff(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("soak.yaml"),
        "attribution: {window: 30s, grace: 8s}\nmodels: [{match: 'k1*', memory: {window: 1m}}]");
    Map<String, List<Long>> samples = new TreeMap<>();
    try (Child instance =
        Child.credence(folder, "run", "--config=soak.yaml", "--kafka-port=0", "--http-port=0")
            .awaitRunning()) {
      Configuration settings =
          Configuration.defaults().withBootstrapServers(instance.printed("Kafka"));
      Api api = new Api(instance);
      RandomGenerator random = new SplittableRandom(1);
      try (Producer<byte[], byte[]> producer = new Clients(settings).producer(Map.of())) {
        long start = System.currentTimeMillis();
        for (int second = 1; second <= SECONDS; second++) {
          for (int i = 0; i < 10_000; i++) {
            Observation seen = Observation.of("k" + random.nextInt(1000), random.nextInt(50) == 0);
            var _ =
                producer.send(
                    EventRecords.of(
                        settings, i % 2 == 0 ? seen : seen.withTrialId(second + "-" + i)));
          }
          Thread.sleep(Math.max(0, start + 1000L * second - System.currentTimeMillis()));
          if (second % 60 == 0) {
            samples
                .computeIfAbsent("live heap", _ -> new ArrayList<>())
                .add(liveHeap(instance, api));
          }
          if (second % 10 == 0) {
            sample(instance, folder.resolve("credence-data"))
                .forEach((name, value) ->
                    samples.computeIfAbsent(name, _ -> new ArrayList<>()).add(value));
          }
        }
      }
      assertThat(instance.output()).doesNotContain("failed");
    }
    Map<String, List<Long>> peaks = new TreeMap<>();
    samples.forEach((name, all) ->
        peaks.put(
            name,
            IntStream.range(0, 4)
                .mapToObj(q ->
                    Collections.max(all.subList(q * all.size() / 4, (q + 1) * all.size() / 4))
                        >> 20)
                .toList()));
    System.out.println("peak MB in each quarter: " + peaks);
    // Steady growth from nothing would make the last quarter a third higher than the one before.
    assertThat(peaks)
        .allSatisfy((name, quarters) ->
            assertThat((double) quarters.get(3))
                .as(name)
                .isLessThan(1.2 * Collections.max(quarters.subList(0, 3))));
  }

  private static Map<String, Long> sample(Child instance, Path data) throws IOException {
    String status = Files.readString(Path.of("/proc/" + instance.pid() + "/status"));
    return Map.of(
        "heap and native", 1024 * sum("RssAnon:\\s+(\\d+)", status),
        "snapshots", size(data.resolve("kafka"), "snapshots"),
        "changelogs and shuffles", size(data.resolve("kafka"), "credence-"),
        "local stores", size(data, "state"));
  }

  /** The heap's size says little, as the collector may take all that it is allowed. */
  private static long liveHeap(Child instance, Api api) throws Exception {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    assertThat(
            new ProcessBuilder(jcmd.toString(), String.valueOf(instance.pid()), "GC.run")
                .start()
                .waitFor())
        .isZero();
    // All that survives a full collection is in the old generation.
    long live =
        sum("jvm_memory_used_bytes\\{.*(?:Old|Tenured) Gen.*} (\\S+)", api.get("/metrics").body());
    assertThat(live).isPositive();
    return live;
  }

  private static long sum(String pattern, String text) {
    return (long)
        Pattern.compile(pattern)
            .matcher(text)
            .results()
            .mapToDouble(found -> Double.parseDouble(found.group(1)))
            .sum();
  }

  /** Files come and go meanwhile, which {@link File} takes in its stride. Indexes are sparse. */
  private static long size(Path parent, String part) {
    return Stream.of(
            requireNonNull(parent.toFile().listFiles((folder, name) -> name.contains(part))))
        .mapToLong(SoakIT::size)
        .sum();
  }

  private static long size(File file) {
    File[] inside = file.listFiles();
    return inside != null
        ? Stream.of(inside).mapToLong(SoakIT::size).sum()
        : file.getName().endsWith("index") ? 0 : file.length();
  }
}
