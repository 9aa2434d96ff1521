package dev.credence.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** An error reply, sent as {@code application/problem+json}. */
final class Problem extends RuntimeException {
  private final HttpStatus status;

  Problem(HttpStatus status, @Nullable String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  static Problem unavailable(@Nullable String detail) {
    return new Problem(HttpStatus.SERVICE_UNAVAILABLE, detail);
  }

  HttpStatus status() {
    return status;
  }

  void send(Context context) {
    if (status == HttpStatus.SERVICE_UNAVAILABLE) {
      context.header("Retry-After", "1");
    } else if (status == HttpStatus.UNAUTHORIZED) {
      context.header("WWW-Authenticate", "Bearer");
    }
    ObjectNode body =
        Json.object()
            .put("title", status.getMessage())
            .put("status", status.getCode())
            .put("detail", getMessage());
    context.status(status).contentType("application/problem+json").result(Json.bytes(body));
  }
}
