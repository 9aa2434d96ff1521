package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.cli.Cli;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerIT extends BrokerSuite {
  @Override
  String servers() {
    return Brokers.shared();
  }

  @Test
  void theDefaultRunKeepsItsDataThroughAKillAndExplainsAClashInOneLine(@TempDir Path folder) {
    try (Child first =
        Child.credence(folder, "run", "--kafka-port=0", "--http-port=0").awaitRunning()) {
      assertThat(first.output().lines()).hasSizeLessThan(8);
      assertThat(
              Cli.run(
                      "",
                      "send",
                      "config/banners.jsonl",
                      "--bootstrap-servers=" + first.printed("Kafka"))
                  .status())
          .isZero();
      String kafkaPort = first.printed("Kafka").replaceAll(".*:", "");
      String httpPort = first.printed("Dashboard").replaceAll(".*:", "");
      assertFailsWith("is in use by another Credence", folder, "run", "--kafka-port=0");
      assertFailsWith(
          "--kafka-port", folder, "run", "--data-dir=other", "--kafka-port=" + kafkaPort);
      assertFailsWith(
          "--http-port",
          folder,
          "run",
          "--data-dir=other",
          "--kafka-port=0",
          "--http-port=" + httpPort);
    }
    try (Child second =
        Child.credence(folder, "run", "--kafka-port=0", "--http-port=0").awaitRunning()) {
      String url = "--url=" + second.printed("Dashboard");
      Bed.eventually(() ->
          assertThat(Cli.run("", "show", "home", url).out())
              .contains("\"successes\":30,", "\"successes\":39,"));
      assertThat(
              Cli.run("", "decide", "home", "--arms=red", url)
                  .lines()
                  .get(0)
                  .path("choice")
                  .asText())
          .isEqualTo("red");
    }
  }

  private static void assertFailsWith(String cause, Path folder, String... arguments) {
    try (Child child = Child.credence(folder, arguments)) {
      assertThat(child.awaitExit(Duration.ofSeconds(30))).isOne();
      assertThat(child.output().lines()).hasSize(2).last().asString().contains(cause);
    }
  }
}
