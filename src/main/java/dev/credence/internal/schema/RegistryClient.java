package dev.credence.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.credence.internal.output.HttpCalls;
import dev.credence.message.BadInput;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks a registry for schemas, through Confluent's API. */
final class RegistryClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * With these codes the registry itself says that it has no such subject, version or schema. Any
   * other 404 may be a proxy's.
   */
  private static final Set<Integer> UNKNOWN = Set.of(40401, 40402, 40403);

  private static final ObjectMapper JSON = new ObjectMapper();

  private final String url;
  private final @Nullable String authorization;
  private @Nullable HttpClient http;

  RegistryClient(String url, @Nullable String username, String password) {
    this.url = url;
    authorization =
        username == null
            ? null
            : "Basic "
                + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
  }

  /** Throws {@link IOException}, with a message for the user, if the registry gives no answer. */
  Registered fetch(int id) throws IOException, InterruptedException {
    try {
      JsonNode found = get("/schemas/ids/" + id, "it has no such schema");
      String text = found.path("schema").asText();
      return switch (found.path("schemaType").asText("AVRO")) {
        case "JSON" -> Registered.JSON;
        case "AVRO" -> new Registered(new AvroSchema(text, references(found).values()), null);
        case "PROTOBUF" -> new Registered(ProtobufSchema.ofText(text, references(found)), null);
        default -> throw new IllegalArgumentException("it is not Avro, Protobuf or JSON Schema");
      };
    } catch (IllegalArgumentException e) {
      return new Registered(
          null,
          "the record names the schema id %d of the registry at %s, but %s"
              .formatted(id, url, e.getMessage()));
    }
  }

  private Map<String, String> references(JsonNode schema) throws IOException, InterruptedException {
    Map<String, String> texts = new LinkedHashMap<>();
    addReferences(schema, new HashSet<>(), texts);
    return texts;
  }

  /** Adds the text of each reference by its name, after those that it needs itself. */
  private void addReferences(JsonNode schema, Set<String> seen, Map<String, String> texts)
      throws IOException, InterruptedException {
    for (JsonNode reference : schema.path("references")) {
      String name = reference.path("name").asText();
      if (seen.add(name)) {
        String subject =
            URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20");
        JsonNode found =
            get(
                "/subjects/"
                    + subject
                    + "/versions/"
                    + reference.path("version").asInt()
                    + "?deleted=true",
                "its reference " + BadInput.quote(name) + " is gone");
        addReferences(found, seen, texts);
        texts.put(name, found.path("schema").asText());
      }
    }
  }

  /** No message quotes the answer, since a proxy's page may repeat the request's headers. */
  private JsonNode get(String path, String ifUnknown) throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
    if (authorization != null) {
      request.header("Authorization", authorization);
    }
    HttpResponse<String> response =
        HttpCalls.send(client(), request.build(), HttpResponse.BodyHandlers.ofString(), TIMEOUT);
    JsonNode body = parse(response.body());
    int status = response.statusCode();
    if (status == 200 && body.has("schema")) {
      return body;
    }
    if (status == 404 && UNKNOWN.contains(body.path("error_code").asInt())) {
      throw new IllegalArgumentException(ifUnknown);
    }
    throw new IOException(
        "it answers with the status "
            + status
            + (status == 401 || status == 403
                ? "; check schemaRegistry's username and password"
                : status < 500 ? " and no schema; check schemaRegistry.url" : ""));
  }

  private static JsonNode parse(String body) {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      return JSON.missingNode();
    }
  }

  private synchronized HttpClient client() {
    if (http == null) {
      http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
    return http;
  }
}
