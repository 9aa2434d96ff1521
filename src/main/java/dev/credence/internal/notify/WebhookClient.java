package dev.credence.internal.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.HttpCalls;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Webhook;
import dev.credence.message.Alert;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Makes one attempt to post one alert. */
final class WebhookClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Webhook webhook;
  private final Rules rules;

  /** It follows no redirect, which would take the headers to another address. */
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  WebhookClient(Webhook webhook, Rules rules) {
    this.webhook = webhook;
    this.rules = rules;
  }

  /**
   * Returns why the alert was not taken, if it was not. That quotes neither the address nor the
   * answer.
   */
  Optional<String> post(Alert alert) throws InterruptedException {
    ObjectNode body = (ObjectNode) JsonOutput.tree(alert);
    String id = UUID.nameUUIDFromBytes(body.toString().getBytes(UTF_8)).toString();
    body.put("text", AlertText.of(alert, rules.modelFor(alert.key())));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(webhook.url())
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", id)
            .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    webhook.headers().forEach(request::setHeader);

    try {
      int status =
          HttpCalls.send(http, request.build(), HttpResponse.BodyHandlers.discarding(), TIMEOUT)
              .statusCode();
      return status / 100 == 2
          ? Optional.empty()
          : Optional.of(
              "it answers with the status "
                  + status
                  + (status < 500 && status != 429 ? "; check notify.url and notify.headers" : ""));
    } catch (IOException e) {
      return Optional.of(requireNonNull(e.getMessage()));
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
