package dev.credence.internal.output;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls to other people's servers. */
public final class HttpCalls {
  private HttpCalls() {}

  /**
   * Waits for a whole answer, which a request's own timeout does not cover. A failure's message
   * does not quote the address.
   */
  public static <T> HttpResponse<T> send(
      HttpClient client, HttpRequest request, HttpResponse.BodyHandler<T> body, Duration patience)
      throws IOException, InterruptedException {
    CompletableFuture<HttpResponse<T>> sent = client.sendAsync(request, body);
    try {
      return sent.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      sent.cancel(true);
      throw new IOException(
          "it does not answer ("
              + requireNonNullElse(e.getCause(), e).getClass().getSimpleName()
              + ")",
          e);
    }
  }
}
