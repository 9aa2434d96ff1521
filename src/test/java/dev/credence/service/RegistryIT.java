package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpServer;
import dev.credence.internal.broker.Ports;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.schema.Samples;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Reject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Records in a registry's framing. Credence reaches the registry through a gate, which checks the
 * login and can be shut.
 */
class RegistryIT {
  private static final String PASSWORD = "pa55-w0rd";
  private static final String UNKNOWN = "{\"error_code\":40403}";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private record Answer(int status, String body) {}

  /** Registers a schema under a subject, and returns its id. */
  private interface Registrar {
    int register(String subject, ObjectNode schema);
  }

  private volatile boolean up = true;

  @Test
  void withAStandIn(@TempDir Path folder) throws IOException {
    Map<String, String> paths = new ConcurrentHashMap<>();
    run(
        folder,
        path -> new Answer(paths.containsKey(path) ? 200 : 404, paths.getOrDefault(path, UNKNOWN)),
        (subject, schema) -> {
          int id = paths.size() + 1;
          paths.put("/schemas/ids/" + id, schema.toString());
          paths.put("/subjects/" + subject + "/versions/1?deleted=true", schema.toString());
          return id;
        });
  }

  @Test
  @Tag("long")
  void withApicurio(@TempDir Path folder) throws IOException {
    int port = Ports.orAnyFree(0);
    String url = "http://127.0.0.1:" + port + "/apis/ccompat/v6";
    try (Child apicurio =
        Child.jar(
            folder,
            Path.of("target/apicurio/apicurio-registry-app-2.3.1.Final-runner.jar"),
            "-Dquarkus.http.host=127.0.0.1",
            "-Dquarkus.http.port=" + port)) {
      Bed.eventually(() -> assertThat(apicurio.output()).contains("Listening on"));
      run(
          folder,
          path -> call(HttpRequest.newBuilder(URI.create(url + path))),
          (subject, schema) -> {
            Answer answer =
                call(
                    HttpRequest.newBuilder(URI.create(url + "/subjects/" + subject + "/versions"))
                        .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                        .POST(HttpRequest.BodyPublishers.ofString(schema.toString())));
            assertThat(answer.status).as(answer.body).isEqualTo(200);
            return Cli.json(answer.body).path("id").asInt();
          });
    }
  }

  @Test
  void aRequestThatDoesNotWaitIsAnsweredWhileInputIsUnread(@TempDir Path folder)
      throws IOException {
    up = false;
    HttpServer gate = gate(path -> new Answer(404, UNKNOWN));
    try (Bed bed =
        new Bed(
            folder,
            Brokers.shared(),
            "requests: {wait: false}\nschemaRegistry: {url: 'http://127.0.0.1:"
                + gate.getAddress().getPort()
                + "'}")) {
      bed.start("one");
      bed.sendTo(
          bed.topic(Topic.OBSERVATIONS),
          0,
          "{\"key\":\"k\",\"arm\":\"a\",\"outcome\":true}",
          "\0\0\0\0\1{}");
      bed.awaitCounts(Map.of("k|a", new Counts(1, 1)));
      assertThat(bed.decide("k")).isCloseTo(2.0 / 3, within(1e-3));
      assertThat(bed.unread(Topic.OBSERVATIONS)).isEqualTo(1);
    } finally {
      gate.stop(0);
    }
  }

  private static Answer call(HttpRequest.Builder request) {
    HttpResponse<String> response =
        CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Answer(response.statusCode(), response.body());
  }

  private static ObjectNode schema(String type, String text) {
    return JSON.createObjectNode().put("schemaType", type).put("schema", text);
  }

  private static ObjectNode referring(ObjectNode schema, String name, String subject) {
    schema
        .putArray("references")
        .addObject()
        .put("name", name)
        .put("subject", subject)
        .put("version", 1);
    return schema;
  }

  private HttpServer gate(Function<String, Answer> registry) throws IOException {
    HttpServer gate =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gate.createContext(
            "/",
            exchange -> {
              try (exchange) {
                if (up) {
                  Answer answer = registry.apply(exchange.getRequestURI().toString());
                  exchange.sendResponseHeaders(answer.status, 0);
                  exchange.getResponseBody().write(answer.body.getBytes(UTF_8));
                }
              }
            })
        .setAuthenticator(
            new BasicAuthenticator("registry") {
              @Override
              public boolean checkCredentials(String username, String password) {
                return username.equals("me") && password.equals(PASSWORD);
              }
            });
    gate.start();
    return gate;
  }

  private void run(Path folder, Function<String, Answer> registry, Registrar registrar)
      throws IOException {
    registrar.register("avro-page", schema("AVRO", Samples.AVRO_PAGE));
    registrar.register("proto-page", schema("PROTOBUF", Samples.PROTO_PAGE));
    int avro =
        registrar.register(
            "avro", referring(schema("AVRO", Samples.AVRO), "shop.Page", "avro-page"));
    int later =
        registrar.register(
            "avro", referring(schema("AVRO", Samples.AVRO_LATER), "shop.Page", "avro-page"));
    int protobuf =
        registrar.register(
            "proto", referring(schema("PROTOBUF", Samples.PROTO), "page.proto", "proto-page"));
    int json =
        registrar.register(
            "json",
            schema(
                "JSON",
                "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\"type\":\"object\"}"));
    List<Function<Samples.View, byte[]>> formats =
        List.of(
            Samples.View::json,
            view -> Samples.framed(avro, view.avro(Samples.AVRO)),
            view -> Samples.framed(protobuf, view.protobuf()),
            view -> Samples.framed(json, view.json()));

    HttpServer gate = gate(registry);
    String yaml =
        "schemaRegistry: {url: 'http://127.0.0.1:%d', username: me, password: %s}\ninputs: [{topic: NAME.views, %s}]"
            .formatted(gate.getAddress().getPort(), PASSWORD, Samples.MAPPING);
    try (Bed bed = new Bed(folder, Brokers.shared(), yaml)) {
      RandomGenerator random = new SplittableRandom(1);
      Map<String, Counts> expected = new HashMap<>();
      Child first = bed.start("one");
      for (int round = 0; round < 20; round++) {
        formats.forEach(format -> send(bed, 0, format, random, expected));
      }
      bed.sendRaw(bed.name + ".views", 1, Samples.framed(9999, new byte[] {1}));
      bed.sendRaw(bed.name + ".views", 1, null);
      bed.awaitCounts(expected);
      assertThat(bed.cli("", "check", "--sample=40").out())
          .contains(
              "observation {\"key\":\"home/de\"",
              "skipped: where wants \"kind\"",
              "rejected: the record names the schema id 9999",
              "tombstone");

      // The schema evolves while the registry is down. The other partition goes on.
      up = false;
      Map<String, Counts> held = new HashMap<>();
      send(bed, 0, formats.get(1), random, expected);
      send(bed, 0, view -> Samples.framed(later, view.avro(Samples.AVRO_LATER)), random, held);
      send(bed, 0, formats.get(1), random, held);
      send(bed, 1, formats.get(2), random, expected);
      bed.awaitCounts(expected);
      Bed.eventually(() -> assertThat(first.output()).contains("waiting for the schema registry"));
      assertThat(new Api(first).json("/v1/warnings").toString())
          .contains("waiting for the schema registry");
      assertThat(new Api(first).get("/metrics").body()).contains("credence_registry_waiting 1");
      first.kill();
      Child second = bed.start("one");
      Bed.eventually(() -> assertThat(second.output()).contains("waiting for the schema registry"));
      up = true;
      held.forEach((key, counts) -> expected.merge(key, counts, Counts::plus));
      bed.awaitCounts(expected);
      assertThat(bed.read(Topic.REJECTS, Reject.class))
          .singleElement()
          .satisfies(reject ->
              assertThat(reject.reason() + reject.message()).contains("bad-record", "9999"));
      assertThat(first.output() + second.output()).doesNotContain(PASSWORD);
    } finally {
      gate.stop(0);
    }
  }

  private static void send(
      Bed bed,
      int partition,
      Function<Samples.View, byte[]> format,
      RandomGenerator random,
      Map<String, Counts> expected) {
    for (int i = 0; i < 10; i++) {
      Samples.View view = Samples.View.random(random);
      bed.sendRaw(bed.name + ".views", partition, format.apply(view));
      view.observations()
          .forEach(seen ->
              expected.merge(
                  seen.key() + "|" + seen.arm(),
                  new Counts((double) seen.successes(), 1),
                  Counts::plus));
    }
  }
}
