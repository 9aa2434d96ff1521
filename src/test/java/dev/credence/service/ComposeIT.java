package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.credence.internal.broker.Ports;
import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Topic;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Compose file's broker, started with that file's command but outside Docker. */
@Tag("long")
class ComposeIT {
  @Test
  void oneServiceBuildsTheImageAndItsBrokerOutlastsKillsUnderLoad(@TempDir Path folder)
      throws Exception {
    JsonNode services = new YAMLMapper().readTree(new File("docker/compose.yaml")).path("services");
    assertThat(services.findValues("build")).containsExactly(services.at("/kafka/build"));

    int[] ports = IntStream.generate(() -> Ports.orAnyFree(0)).distinct().limit(2).toArray();
    String shared = "localhost:" + ports[1];
    String[] command =
        Stream.concat(
                services
                    .at("/kafka/command")
                    .valueStream()
                    .map(word ->
                        word.asText().replace("/data", "data").replace("kafka:19092", shared)),
                Stream.of("--kafka-port=" + ports[0]))
            .toArray(String[]::new);
    Child broker = Child.credence(folder, command).awaitRunning();
    try (Bed bed = new Bed(folder, shared, "");
        Load load = new Load(bed)) {
      assertThat(Futures.await(bed.admin.describeCluster().nodes(), "describe"))
          .extracting(node -> node.host() + ":" + node.port())
          .containsExactly(shared);
      bed.start("one");
      for (int kill = 0; kill < 3; kill++) {
        int decided = bed.records(Topic.DECISIONS).size();
        Bed.eventually(
            () -> assertThat(bed.records(Topic.DECISIONS)).hasSizeGreaterThan(decided + 50));
        broker.kill();
        broker = Child.credence(folder, command).awaitRunning();
      }
      load.verify();
    } finally {
      broker.kill();
    }
  }
}
