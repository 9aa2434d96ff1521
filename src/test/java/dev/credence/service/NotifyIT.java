package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.credence.Schemas;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Paging, against a webhook that the test serves. */
class NotifyIT {
  private static final String SECRET = "T0-hush-hush";

  /** Answers with whatever status it is told, and keeps the posts that it took. */
  private static final class Hook implements AutoCloseable {
    final HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    final List<JsonNode> taken = new CopyOnWriteArrayList<>();
    final AtomicInteger refused = new AtomicInteger();
    volatile int status = 200;

    Hook() throws IOException {
      server.createContext(
          "/" + SECRET,
          exchange -> {
            ObjectNode post =
                (ObjectNode) Cli.json(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            int answer =
                ("Bearer " + SECRET).equals(exchange.getRequestHeaders().getFirst("Authorization"))
                    ? status
                    : 401;
            if (answer == 200) {
              taken.add(post.put("id", exchange.getRequestHeaders().getFirst("Idempotency-Key")));
            } else {
              refused.incrementAndGet();
            }
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
          });
      server.start();
    }

    String settings() {
      return """
      notify: {url: "http://127.0.0.1:%d/%s", headers: {Authorization: Bearer %s}}
      kafka: {session.timeout.ms: 6000}
      models: [{match: "*", memory: all, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}]
      """
          .formatted(server.getAddress().getPort(), SECRET, SECRET);
    }

    /**
     * Returns each key's states in the order of their posts. A repeated post has the same id, and
     * counts once.
     */
    Map<String, List<String>> states() {
      return taken.stream()
          .distinct()
          .collect(
              Collectors.groupingBy(
                  post -> post.path("key").asText(),
                  Collectors.mapping(post -> post.path("state").asText(), Collectors.toList())));
    }

    @Override
    public void close() {
      server.stop(0);
    }
  }

  private static void sendAndAwaitAlerts(Bed bed, List<String> keys, long defects, long parts) {
    int before = bed.records(Topic.ALERTS).size();
    bed.send(
        keys.stream().map(key -> Observation.counted(key, defects, parts)).toArray(Event[]::new));
    Bed.eventually(() -> assertThat(bed.records(Topic.ALERTS)).hasSize(before + keys.size()));
  }

  @Test
  void alertsWaitForTheWebhookThroughAKillAndARebalanceAndArriveInOrder(@TempDir Path folder)
      throws IOException {
    List<String> keys = IntStream.range(0, 12).mapToObj(i -> "line-" + i).toList();
    try (Hook hook = new Hook();
        Bed bed = new Bed(folder, Brokers.shared(), hook.settings())) {
      Child first = bed.start("one");
      Api api = new Api(first);
      sendAndAwaitAlerts(bed, List.of("early"), 100, 1000);
      Bed.eventually(() -> assertThat(hook.taken).hasSize(1));
      assertThat(hook.taken.getFirst().path("text").asText())
          .startsWith("Firing: `high` on `early`.")
          .contains("8.5%", "above 2%");
      Schemas.assertValid(
          hook.taken.getFirst().<ObjectNode>deepCopy().without(List.of("text", "id")),
          Schemas.of("alert"));

      hook.status = 500;
      sendAndAwaitAlerts(bed, keys, 100, 1000);
      bed.sendTo(bed.topic(Topic.ALERTS), 0, "not an alert");
      sendAndAwaitAlerts(bed, keys, 0, 100_000);
      Bed.eventually(() ->
          assertThat(api.json("/v1/warnings").toString())
              .contains("waiting for the webhook", "500")
              .doesNotContain(SECRET));
      assertThat(api.get("/metrics").body())
          .contains("credence_notify_waiting 1.0")
          .doesNotContain(SECRET, "line-");

      first.kill();
      Child again = bed.start("one");
      Child second = bed.start("two");
      Bed.eventually(() -> assertThat(second.output()).contains("waiting for the webhook"));
      second.kill();
      hook.status = 200;
      sendAndAwaitAlerts(bed, keys, 10_000, 10_000);
      Bed.eventually(() ->
          keys.forEach(key ->
              assertThat(hook.states())
                  .containsEntry(key, List.of("firing", "resolved", "firing"))));
      assertThat(hook.taken).hasSize(1 + 3 * keys.size());
      assertThat(hook.refused).hasValueBetween(2, 40);
      assertThat(first.output() + again.output() + second.output())
          .contains("is not an alert")
          .doesNotContain(SECRET);
    }
  }

  @Test
  void aNewWebhookIsNotSentTheAlertsOfThePast(@TempDir Path folder) throws IOException {
    try (Hook hook = new Hook();
        Bed bed = new Bed(folder, Brokers.shared(), hook.settings().replaceFirst("notify.*", ""))) {
      Child without = bed.start("one");
      sendAndAwaitAlerts(bed, List.of("past"), 100, 1000);
      without.stop();
      bed.configure(hook.settings());
      bed.start("one");
      sendAndAwaitAlerts(bed, List.of("present"), 100, 1000);
      Bed.eventually(() -> assertThat(hook.states()).containsOnlyKeys("present"));
    }
  }

  @Test
  void thePrometheusRulesPassTheirTestsAndNameOnlyMetricsThatAreServed(@TempDir Path folder)
      throws IOException {
    String promtool = Child.onPath("promtool").toString();
    try (Child test =
        Child.program(
            folder,
            List.of(
                promtool,
                "test",
                "rules",
                Path.of("src/test/resources/prometheus-rules-test.yaml")
                    .toAbsolutePath()
                    .toString()))) {
      assertThat(test.awaitExit(Duration.ofMinutes(1))).as(test::output).isZero();
    }
    try (Hook hook = new Hook();
        Bed bed =
            new Bed(folder, Brokers.shared(), hook.settings() + "inputs: [{topic: NAME.web}]")) {
      Api api = new Api(bed.start("one"));
      sendAndAwaitAlerts(bed, List.of("a \"quoted\\\" key"), 100, 1000);
      List<String> named =
          Pattern.compile("credence_\\w+")
              .matcher(Files.readString(Path.of("config/prometheus/rules.yaml")))
              .results()
              .map(name -> "# TYPE " + name.group() + " ")
              .toList();
      Bed.eventually(() ->
          assertThat(api.get("/metrics").body())
              .contains(named)
              .contains("key=\"a \\\"quoted\\\\\\\" key\""));
    }
  }
}
