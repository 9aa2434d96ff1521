package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.client.Futures;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import dev.credence.probability.ChiSquare;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Untidy but ordinary use of the running service gets the right answer. */
class DefaultsIT {
  private static String choice(Api api, int id, String arms) {
    JsonNode decision =
        Cli.json(
            api.call(
                    "POST",
                    "/v1/decisions",
                    "{\"key\":\"k\",\"id\":%d,\"arms\":[%s]}".formatted(id, arms))
                .body());
    return decision.path("choice").asText();
  }

  @Test
  void anIdThatComesAgainWithOtherArmsDrawsAtTheLoggedProbability(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Api api = new Api(bed.start("one"));
      bed.send(
          IntStream.range(0, 3000)
              .mapToObj(id -> Request.of("k").withId("" + id).withArms(List.of("1", "2", "3")))
              .toArray(Event[]::new));
      Bed.eventually(() -> assertThat(bed.records(Topic.DECISIONS)).hasSize(3000));
      List<String> second =
          bed.read(Topic.DECISIONS, Decision.class).stream()
              .filter(first -> first.choice().equals("1"))
              .limit(400)
              .map(first -> choice(api, Integer.parseInt(first.id()), "2,3"))
              .toList();
      ChiSquare.assertFits(second, Map.of("2", 0.5, "3", 0.5));
      assertThat(
              bed.read(Topic.DECISIONS, Decision.class).stream()
                  .filter(decision -> decision.probability() > 0.4))
          .hasSize(400)
          .allSatisfy(decision -> assertThat(decision.probability()).isCloseTo(0.5, within(1e-9)));

      assertThat(
              api.call("POST", "/v1/decisions", "{\"key\":\"k\",\"arms\":[1],\"sticky_key\":\"u\"}")
                  .body())
          .contains("400", "did you mean stickyKey?");
    }
  }

  /** The times are local, and ahead of UTC by less than the downtime. */
  @Test
  void aClickThatIsReadAfterDowntimeMatchesAnImpressionThatWasReadLive(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "attribution: {window: 2s}")) {
      Instant localTime;
      try (Child instance = bed.start("one")) {
        localTime = Instant.now().plusSeconds(6);
        bed.send(Observation.of("k", false).withTrialId("1").withTime(localTime));
        long written = localTime.minusSeconds(5).toEpochMilli();
        bed.awaitCounts(Map.of("k", new Counts(0, 1)));
        assertThat(new Api(instance).get("/metrics").body())
            .contains("credence_times_replaced_total 1.0");
        instance.stop();
        Futures.await(
            bed.producer.send(
                new ProducerRecord<>(
                    bed.topic(Topic.REWARDS),
                    0,
                    written,
                    null,
                    JsonOutput.encode(Reward.of("1").withTime(localTime.plusSeconds(1))))),
            "send");
      }
      Bed.eventually(() -> assertThat(Instant.now()).isAfter(localTime.plusSeconds(1)));
      bed.start("one");
      bed.awaitCounts(Map.of("k", new Counts(1, 1)));
    }
  }

  @Test
  void partsThatAreSentAgainAfterADeleteCountOnceThroughAKill(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      String parts =
          IntStream.range(0, 100)
              .mapToObj(i -> "line,%d,%s".formatted(i, i < 7))
              .collect(Collectors.joining("\n", "key,trialId,outcome\n", ""));
      try (Child instance = bed.start("one")) {
        assertThat(bed.cli(parts, "send").status()).isZero();
        bed.awaitCounts(Map.of("line", new Counts(7, 100)));
        new Api(instance).call("DELETE", "/v1/posteriors?key=line", "");
        bed.awaitCounts(Map.of());
      }
      bed.start("one");
      assertThat(bed.cli(parts, "send").status()).isZero();
      assertThat(bed.cli(parts + "\nline,last,false", "send").status()).isZero();
      bed.awaitCounts(Map.of("line", new Counts(7, 101)));
      assertThat(bed.records(Topic.REJECTS)).isEmpty();
    }
  }

  @Test
  void aRewardCountsOnlyNearItsTrialAndItsRejectSaysWhy(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "attribution: {window: 1s, grace: 3s}")) {
      Api api = new Api(bed.start("one"));
      Instant shown = Instant.now().minusSeconds(60);
      Observation trial = Observation.of("k", false).withTime(shown);
      bed.send(
          trial.withTrialId("early"),
          trial.withTrialId("good"),
          trial.withTrialId("gone"),
          Reward.of("early").withTime(shown.minusSeconds(45 * 60)),
          Reward.of("good").withTime(shown));
      bed.awaitCounts(Map.of("k", new Counts(1, 3)));
      Bed.eventually(
          () -> assertThat(api.get("/metrics").body()).contains("credence_pending_trials 0.0"));
      bed.send(Reward.of("gone").withTime(shown));
      Bed.eventually(() ->
          assertThat(bed.read(Topic.REJECTS, Reject.class))
              .extracting(Reject::message)
              .satisfiesExactlyInAnyOrder(
                  early -> assertThat(early).contains("45m before", "\"early\""),
                  gone ->
                      assertThat(gone)
                          .contains(
                              "no trial with the id \"gone\" was kept", "attribution.grace")));
    }
  }

  @Test
  void aConversionLongBeforeItsExposureDoesNotCountUnderTheDefaultWindow(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Instant shown = Instant.now();
      bed.send(
          Reward.of("1").withTime(shown.minusSeconds(45 * 60)),
          Reward.of("2").withTime(shown.minusSeconds(120)));
      bed.send(
          Observation.of("k", false).withTrialId("1"), Observation.of("k", false).withTrialId("2"));
      bed.start("one");
      bed.awaitCounts(Map.of("k", new Counts(1, 2)));
    }
  }

  @Test
  void aTokensLetterCaseMattersOnAConnectionThatIsKeptOpen(@TempDir Path folder)
      throws IOException {
    try (Bed bed = new Bed(folder, Brokers.shared(), "http: {token: secret}")) {
      int port = URI.create(bed.start("one").printed("Dashboard")).getPort();
      assertThat(statuses(port, "secret", "SECRET", "secret")).containsExactly("200", "401", "200");
      assertThat(statuses(port, "SECRET", "secret", "sec ret"))
          .containsExactly("401", "200", "401");
    }
  }

  /** Sends a request with each token over one connection. */
  private static List<String> statuses(int port, String... tokens) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(10_000);
      for (int i = 0; i < tokens.length; i++) {
        socket
            .getOutputStream()
            .write(
                "GET /v1/model?key=k HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n"
                    .formatted(tokens[i], i + 1 < tokens.length ? "" : "Connection: close\r\n")
                    .getBytes(UTF_8));
      }
      return Pattern.compile("HTTP/1.1 (\\d+)")
          .matcher(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .results()
          .map(status -> status.group(1))
          .toList();
    }
  }
}
