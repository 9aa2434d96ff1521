package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.Schemas;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpIT {
  private static final String MODELS =
      "models: [{match: line, memory: all, prior: {mean: 0.01, strength: 200}, levels: [{name: any}], alerts: [{name: high, above: 0.02}]}]\n";

  @Test
  void everyOperationAnswersAsDescribed(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), MODELS)) {
      Api api = new Api(bed.start("one"));
      assertThat(
              api.call(
                      "POST",
                      "/v1/observations",
                      "[{\"key\":\"never\",\"outcome\":true},{\"key\":\"k\",\"outcome\":2}]")
                  .body())
          .contains("400", "event 2");
      assertThat(
              api.call("POST", "/v1/observations", "{\"key\":\"never\",\"outcome\":true} {")
                  .statusCode())
          .isEqualTo(400);
      String lines =
          "{\"key\":\"line\",\"successes\":90,\"trials\":1000}\n{\"key\":\"home\",\"arm\":\"a\",\"outcome\":0,\"trialId\":1}";
      assertThat(api.call("POST", "/v1/observations", lines).body()).isEqualTo("{\"accepted\":2}");
      assertThat(api.call("POST", "/v1/rewards", "{\"trialId\":1}").statusCode()).isEqualTo(202);
      bed.sendRaw(bed.topic(Topic.OBSERVATIONS), 0, null);
      bed.awaitCounts(Map.of("line", new Counts(90, 1000), "home|a", new Counts(1, 1)));

      Bed.eventually(() ->
          assertThat(api.json("/v1/posteriors?key=home").at("/snapshots/0/successes").asInt())
              .isOne());
      String decision =
          api.call("POST", "/v1/decisions", "{\"key\":\"home\",\"explain\":true}").body();
      assertThat(bed.records(Topic.DECISIONS))
          .singleElement()
          .satisfies(record -> assertThat(record.value()).asString(UTF_8).isEqualTo(decision));
      assertThat(api.call("POST", "/v1/decisions", "{\"key\":\"line\"}").body())
          .contains("400", "no arms");
      assertThat(
              Cli.json(
                  api.call(
                          "POST",
                          "/v1/decisions",
                          "[{\"key\":\"home\"},{\"key\":\"home\",\"arms\":[1,2,3],\"count\":2}]")
                      .body()))
          .extracting(each -> each.path("slots").size())
          .containsExactly(0, 2);
      assertThat(
              api.call("POST", "/v1/decisions", "[{\"key\":\"home\"},{\"key\":\"line\"}]")
                  .statusCode())
          .isEqualTo(400);
      Bed.eventually(() -> assertThat(bed.records(Topic.DECISIONS)).hasSize(3));
      assertThat(api.json("/v1/keys?limit=1"))
          .hasToString("{\"keys\":[\"home\"],\"next\":\"home\"}");
      assertThat(api.json("/v1/keys?after=home"))
          .isEqualTo(api.json("/v1/keys?prefix=l"))
          .hasToString("{\"keys\":[\"line\"]}");
      Bed.eventually(
          () -> assertThat(api.json("/v1/alerts").at("/alerts/0/key").asText()).isEqualTo("line"));
      assertThat(
              api.json("/v1/history?key=line&arm=&from=2020-01-01T00:00:00+01:00&to=&step=7d")
                  .findValuesAsText("trials"))
          .containsExactly("1000");
      assertThat(api.json("/v1/history?key=line&to=2020-01-01").path("history")).isEmpty();
      assertThat(api.get("/v1/history?key=line&step=90s").body())
          .contains("400", "whole number of minutes");
      assertThat(api.get("/v1/history?key=line&from=yesterday").body())
          .contains("400", "from must be");
      assertThat(api.get("/v1/history?key=line&arm=b").statusCode()).isEqualTo(404);
      assertThat(api.json("/v1/model?key=line").at("/alerts/0/above").asDouble()).isEqualTo(0.02);
      assertThat(api.json("/v1/ranking").findValuesAsText("key")).containsExactly("home", "line");
      assertThat(api.json("/v1/ranking?order=lowest&limit=1").findValuesAsText("key"))
          .containsExactly("line");
      assertThat(api.json("/v1/ranking?prefix=h&order=lowest").findValuesAsText("arm"))
          .containsExactly("a");
      assertThat(api.json("/v1/ranking?search=OM").findValuesAsText("key")).containsExactly("home");
      assertThat(api.json("/v1/overview?search=iNe").path("rows"))
          .singleElement()
          .satisfies(row -> {
            assertThat(row.path("alerts")).hasToString("[\"high\"]");
            assertThat(row.path("trend").findValuesAsText("trials")).containsExactly("1000");
          });
      assertThat(api.json("/v1/alerts?key=line").path("alerts")).hasSize(1);
      assertThat(api.json("/v1/alerts?key=home").path("alerts")).isEmpty();
      assertThat(api.json("/v1/history?key=line&step=auto").findValuesAsText("trials"))
          .containsExactly("1000");
      assertThat(api.get("/v1/ranking?order=best").body()).contains("400", "highest or lowest");
      assertThat(api.json("/v1/rejects").at("/rejects/0/reason").asText()).isEqualTo("bad-json");
      assertThat(api.get("/metrics").body())
          .contains(
              "credence_events_total 3.0",
              "credence_rejects_total{reason=\"bad-json\"} 1.0",
              "credence_lag_records",
              "credence_alert_firing{alert=\"high\",arm=\"\",key=\"line\"} 1.0")
          .doesNotContain("home");
      assertThat(api.call("PATCH", "/v1/arms?key=home&arm=a", "{\"pause\":true}").body())
          .contains("400", "not paused, payoff or share");
      assertThat(
              api.call("PATCH", "/v1/arms?key=home&arm=a", "{\"paused\":true,\"share\":0.6}")
                  .statusCode())
          .isEqualTo(202);
      Bed.eventually(() ->
          assertThat(api.call("POST", "/v1/decisions", "{\"key\":\"home\"}").body())
              .contains("400", "paused"));
      assertThat(api.call("PATCH", "/v1/arms?key=home&arm=b", "{\"share\":0.6}").body())
          .contains("400", "more than 1");
      assertThat(api.json("/health/live")).isEqualTo(api.json("/health/ready"));
      assertThat(api.json("/openapi.json")).isEqualTo(api.description);
      assertThat(api.call("DELETE", "/v1/posteriors?key=home&amr=a", "").statusCode())
          .isEqualTo(400);
      assertThat(api.call("DELETE", "/v1/posteriors?key=home", "").statusCode()).isEqualTo(202);
      Bed.eventually(
          () -> assertThat(api.get("/v1/posteriors?key=home").statusCode()).isEqualTo(404));
      assertThat(api.get("/v1/nothing").statusCode()).isEqualTo(404);

      assertThat(api.json("/v1/warnings").path("warnings")).isEmpty();
      assertThat(api.operationsSeen)
          .containsExactlyInAnyOrderElementsOf(
              api.description
                  .path("paths")
                  .propertyStream()
                  .flatMap(path ->
                      path.getValue()
                          .propertyStream()
                          .map(method -> method.getKey() + " " + path.getKey()))
                  .toList());
      for (String message :
          List.of("observation", "reward", "request", "snapshot", "decision", "alert", "reject")) {
        assertThat(api.description.at("/components/schemas/" + message))
            .isEqualTo(
                ((ObjectNode) Schemas.of(message))
                    .remove(List.of("$schema", "title", "description")));
      }
    }
  }

  @Test
  void otherPagesAndHugeBodiesAreRefused(@TempDir Path folder) throws IOException {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Child instance = bed.start("one");
      assertThat(
              new Api(instance, "Origin", "http://other.example")
                  .call("POST", "/v1/observations", "{\"key\":1,\"outcome\":1}")
                  .statusCode())
          .isEqualTo(403);
      assertThat(new Api(instance, "Sec-Fetch-Site", "cross-site").get("/v1/keys").statusCode())
          .isEqualTo(403);
      assertThat(
              statusLine(
                  instance, "GET /v1/keys HTTP/1.1\r\nHost: 127.0.0.1.other.example\r\n\r\n"))
          .contains("403");
      assertThat(
              statusLine(
                  instance,
                  "POST /v1/observations HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n{"))
          .contains("413");
    }
  }

  private static String statusLine(Child instance, String request) throws IOException {
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(),
            URI.create(instance.printed("Dashboard")).getPort())) {
      socket.setSoTimeout(5000);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  @Test
  void eitherOfTwoInstancesAnswersForAnyKeyAndAFailoverGivesNoFalse404(@TempDir Path folder) {
    try (Bed bed =
        new Bed(
            folder,
            Brokers.shared(),
            "http: {token: s3cret}\npartitions: 4\nkafka: {session.timeout.ms: 6000}")) {
      Child first = bed.start("one");
      Child second = bed.start("two");
      List<Api> apis =
          Stream.of(first, second)
              .map(instance -> new Api(instance, "Authorization", "Bearer s3cret"))
              .toList();
      assertThat(new Api(first, "Authorization", "Bearer wrong").get("/v1/keys").statusCode())
          .isEqualTo(401);
      assertThat(new Api(first).get("/health/live").statusCode()).isEqualTo(200);
      List<String> keys = IntStream.range(10, 30).mapToObj(i -> "k" + i).toList();
      keys.forEach(key -> bed.send(Observation.of(key, true).withArm("a")));
      // Each instance draws for its own keys, so both counting decisions means that both hold some.
      Bed.eventually(() -> {
        keys.forEach(key -> bed.send(Request.of(key)));
        apis.forEach(
            api -> assertThat(api.get("/metrics").body()).doesNotContain("via=\"kafka\"} 0.0"));
        apis.forEach(api ->
            assertThat(api.json("/v1/keys").path("keys").valueStream().map(JsonNode::asText))
                .isEqualTo(keys));
      });
      for (Api api : apis) {
        keys.forEach(key ->
            assertThat(api.call("POST", "/v1/decisions", "{\"key\":\"" + key + "\"}").statusCode())
                .isEqualTo(200));
        IntStream.range(0, 10)
            .forEach(i ->
                assertThat(api.get("/v1/posteriors?key=none" + i).statusCode()).isEqualTo(404));
      }

      first.kill();
      List<HttpResponse<String>> replies = new ArrayList<>();
      for (String key : keys) {
        Bed.eventually(() -> {
          replies.add(apis.get(1).get("/v1/posteriors?key=" + key));
          assertThat(replies.getLast().statusCode()).isEqualTo(200);
        });
      }
      assertThat(replies)
          .extracting(
              HttpResponse::statusCode,
              reply -> reply.headers().firstValue("Retry-After").isPresent())
          .containsOnly(tuple(200, false), tuple(503, true));
      assertThat(second.output()).doesNotContain("s3cret");
    }
  }
}
