package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.credence.internal.broker.Ports;
import dev.credence.internal.client.Clients;
import dev.credence.internal.client.Futures;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The machine under an instance runs out of something, or tells it to stop at a bad moment. */
@Tag("long")
class MachineFaultsIT {
  /**
   * Returns a command that runs a process with a file system of its own. That needs Linux, and the
   * right to mount.
   */
  private static List<String> withMount(String options, Path place)
      throws IOException, InterruptedException {
    List<String> command =
        List.of(
            "unshare",
            "--mount",
            "--map-root-user",
            "sh",
            "-c",
            "mount -t tmpfs -o \"$0\" none \"$1\" && shift && exec \"$@\"",
            options,
            Files.createDirectories(place).toString());
    assumeTrue(
        Files.exists(Path.of("/usr/bin/unshare"))
            && new ProcessBuilder(Stream.concat(command.stream(), Stream.of("true")).toList())
                    .start()
                    .waitFor()
                == 0,
        "this user cannot mount a file system");
    return command;
  }

  /** Fills the process's own file system, as seen from outside. */
  private static void fill(Child process, Path place, int fileBytes) {
    Path inside = Path.of("/proc/" + process.pid() + "/root" + place);
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 10_000; i++) {
                Files.write(inside.resolve("filler" + i), new byte[fileBytes]);
              }
            })
        .isInstanceOf(IOException.class);
  }

  @ParameterizedTest
  @CsvSource({"size=300m,1000000", "nr_inodes=1000,0"})
  void aFullDiskEndsTheProcessWithItsCauseAndLosesNothing(
      String limit, int fileBytes, @TempDir Path folder) throws Exception {
    List<String> small = withMount(limit, folder.resolve("one"));
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Load load = new Load(bed)) {
      Child instance = bed.launch("one", Child.USUAL_HEAP, small).awaitRunning();
      fill(instance, folder.resolve("one"), fileBytes);
      assertThat(instance.awaitExit(Duration.ofSeconds(60))).isOne();
      assertThat(instance.output()).contains("cannot go on", "No space left on device");
      bed.start("two");
      load.verify();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "broker"})
  void aFullDiskUnderTheEmbeddedBrokerIsNamed(String command, @TempDir Path folder)
      throws Exception {
    Path data = folder.resolve("credence-data");
    Files.writeString(folder.resolve("any-port.yaml"), "http: {port: 0}");
    int port = Ports.orAnyFree(0);
    try (Child process =
            Child.credence(
                    withMount("size=300m", data),
                    Child.USUAL_HEAP,
                    folder,
                    command,
                    "--config=any-port.yaml",
                    "--kafka-port=" + port)
                .awaitRunning();
        Producer<byte[], byte[]> producer =
            new Clients(Configuration.defaults().withBootstrapServers("127.0.0.1:" + port))
                .producer(
                    Map.of(
                        "compression.type",
                        "none",
                        "request.timeout.ms",
                        2000,
                        "delivery.timeout.ms",
                        3000))) {
      Futures.await(producer.send(new ProducerRecord<>("filler", 0, null, new byte[1])), "send");
      fill(process, data, 1_000_000);
      var _ = producer.send(new ProducerRecord<>("filler", 0, null, new byte[100_000]));
      assertThat(process.awaitExit(Duration.ofSeconds(60))).isOne();
      assertThat(process.output()).contains("cannot go on", "No space left on device");
    }
  }

  @Test
  void compressedInputIsReadWhereTheTemporaryFolderIsReadOnly(@TempDir Path folder)
      throws Exception {
    List<String> readOnly = new ArrayList<>(withMount("ro", folder.resolve("tmp")));
    readOnly.addAll(List.of("env", "JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=" + folder.resolve("tmp")));
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      for (String codec : List.of("zstd", "snappy", "lz4", "gzip")) {
        try (Producer<byte[], byte[]> producer =
            bed.clients.producer(Map.of("compression.type", codec))) {
          Futures.await(
              producer.send(
                  new ProducerRecord<>(
                      bed.topic(Topic.OBSERVATIONS), JsonOutput.encode(Observation.of("k", true)))),
              "send");
        }
      }
      bed.launch("one", Child.USUAL_HEAP, readOnly).awaitRunning();
      bed.awaitCounts(Map.of("k", new Counts(4, 4)));
    }
  }

  @Test
  void aSigtermAtAnyMomentOfTheStartPrintsNoFailure(@TempDir Path folder)
      throws InterruptedException {
    boolean started = false;
    for (int millis = 0; !started; millis += 500) {
      try (Child instance = Child.credence(folder, "run", "--kafka-port=0", "--http-port=0")) {
        Bed.eventually(() -> assertThat(instance.output()).contains("Starting Credence"));
        Thread.sleep(millis);
        started = instance.output().contains("is running");
        instance.stop();
        assertThat(instance.output()).doesNotContain("Exception", "credence:", "\tat ");
      }
    }
  }

  @Test
  void anInstanceWaitsQuietlyForItsBrokerAndFindsItAtAnotherAddress(@TempDir Path folder)
      throws Exception {
    int[] ports = IntStream.generate(() -> Ports.orAnyFree(0)).distinct().limit(2).toArray();
    try (Child broker = Brokers.separate(folder, "broker", ports[0]).awaitRunning();
        Bed bed = new Bed(folder, "127.0.0.1:%d,127.0.0.1:%d".formatted(ports[0], ports[1]), "")) {
      Child instance =
          bed.launch("one", Child.USUAL_HEAP, List.of("env", "CREDENCE_LOG=info")).awaitRunning();
      bed.decide("k");
      broker.kill();
      Thread.sleep(10_000);
      assertThat(
              instance
                  .output()
                  .lines()
                  .filter(line -> line.contains("[kafka-admin-client-thread"))
                  .count())
          .isBetween(1L, 1000L);
      // Once it wakes, its threads find the broker while its look-ups still go to the old address.
      instance.signal("STOP");
      try (Child moved = Brokers.separate(folder, "broker", ports[1]).awaitRunning()) {
        instance.signal("CONT");
        bed.send(Observation.of("k", true).withArm("a"));
        assertThat(bed.decide("k")).isCloseTo(2.0 / 3, within(1e-4));
        Bed.eventually(
            () -> assertThat(new Api(instance).get("/health/ready").statusCode()).isEqualTo(200));
      }
    }
  }
}
