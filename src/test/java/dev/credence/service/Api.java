package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.Schemas;
import dev.credence.internal.cli.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Calls an instance, and holds every reply against the description that it serves. */
final class Api {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Set<String> operationsSeen = new TreeSet<>();
  final JsonNode description;
  private final String url;
  private final String[] headers;

  Api(Child instance, String... headers) {
    this.url = instance.printed("Dashboard");
    this.headers = headers;
    try {
      description =
          Cli.json(
              Files.readString(
                  Path.of("src/main/resources/dev/credence/internal/http/openapi.json")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  HttpResponse<String> get(String path) {
    return call("GET", path, "");
  }

  JsonNode json(String path) {
    HttpResponse<String> reply = get(path);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return Cli.json(reply.body());
  }

  HttpResponse<String> call(String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    HttpResponse<String> reply =
        CLIENT
            .sendAsync(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    JsonNode responses =
        description
            .path("paths")
            .path(reply.uri().getPath())
            .path(method.toLowerCase(Locale.ROOT))
            .path("responses");
    JsonNode described =
        reply.statusCode() < 400
            ? responses.path(String.valueOf(reply.statusCode()))
            : description.at("/components/responses/problem");
    String type = reply.headers().firstValue("Content-Type").orElse("").replaceAll(";.*", "");
    assertThat(described.path("content").has(type))
        .as("%s %s gave %s %s", method, path, reply.statusCode(), type)
        .isTrue();
    if (type.endsWith("json")) {
      ObjectNode schema = described.path("content").path(type).path("schema").deepCopy();
      Schemas.assertValid(
          Cli.json(reply.body()), schema.set("components", description.path("components")));
    }
    if (reply.statusCode() < 400) {
      operationsSeen.add(method.toLowerCase(Locale.ROOT) + " " + reply.uri().getPath());
    }
    return reply;
  }
}
