package dev.credence.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.credence.internal.dashboard.DashboardFiles;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;

/** Serves the dashboard's files and the API's description. */
final class Assets {
  private Assets() {}

  static void serve(String name, Context context) {
    DashboardFiles.Asset file =
        DashboardFiles.named(name)
            .orElseThrow(() -> new Problem(HttpStatus.NOT_FOUND, "there is no such file"));
    // A chart becomes a picture by way of a data: address.
    context.header(
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'");
    context.contentType(file.type()).result(file.text().getBytes(UTF_8));
  }

  static void describeApi(Context context) {
    context
        .contentType("application/json")
        .result(requireNonNull(Assets.class.getResourceAsStream("openapi.json")));
  }
}
