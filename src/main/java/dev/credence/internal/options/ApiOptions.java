package dev.credence.internal.options;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.terminal.Terminal;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that calls a running instance, and the call. */
public final class ApiOptions {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  @Mixin private ConfigOption config;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The instance (default: this machine, at the settings' http.port). The token is the settings' http.token, or $$CREDENCE_TOKEN.")
  private @Nullable String url;

  /** Passes on the reply, or says what was wrong, and returns the exit status. */
  public int call(
      String method, String path, byte[] body, Terminal terminal, Consumer<byte[]> answer)
      throws IOException {
    Configuration.Http http = config.load().http();
    String base =
        url == null
            ? http.localUrl()
            : (url.contains("://") ? url : "http://" + url).replaceAll("/+$", "");
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path)).timeout(TIMEOUT);
    Optional.ofNullable(http.token())
        .or(() -> Optional.ofNullable(System.getenv("CREDENCE_TOKEN")))
        .ifPresent(token -> request.header("Authorization", "Bearer " + token.strip()));
    request.method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpResponse<byte[]> reply;
    try {
      reply =
          Futures.await(
              client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()), "");
    } catch (ClusterProblem e) {
      throw new ClusterProblem(
          "Credence does not answer at " + base + "; start it with `credence run`, or check --url");
    }
    if (reply.statusCode() == 401) {
      throw new ClusterProblem(
          "the token is missing or wrong; set CREDENCE_TOKEN, or give the instance's --config");
    }
    String type = reply.headers().firstValue("Content-Type").orElse("");
    if (type.startsWith("application/problem+json")) {
      terminal.say(
          "credence: " + new ObjectMapper().readTree(reply.body()).path("detail").asText());
      return reply.statusCode() == 400 ? 2 : 1;
    }
    if (reply.statusCode() / 100 != 2 || !type.startsWith("application/json")) {
      throw new ClusterProblem(
          "what answers at " + base + " is not Credence (status " + reply.statusCode() + ")");
    }
    answer.accept(reply.body());
    terminal.flush();
    return 0;
  }
}
