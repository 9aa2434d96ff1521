package dev.credence.internal.http;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The dashboard's files and the API's description, from the jar. */
final class Assets {
  private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, String> TYPES =
      Map.of(
          "html",
          "text/html",
          "css",
          "text/css",
          "js",
          "text/javascript",
          "json",
          "application/json",
          "svg",
          "image/svg+xml");

  private Assets() {}

  static void serve(String name, Context context) throws IOException {
    String type =
        name.matches("\\w[\\w.]*") ? TYPES.get(name.substring(name.lastIndexOf('.') + 1)) : null;
    try (InputStream file =
        type == null
            ? null
            : Assets.class.getResourceAsStream(name.startsWith("uPlot.") ? CHARTS + name : name)) {
      if (file == null) {
        throw new Problem(HttpStatus.NOT_FOUND, "there is no such file");
      }
      context.header(
          "Content-Security-Policy",
          "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'");
      context.contentType(type + "; charset=utf-8").result(file.readAllBytes());
    }
  }
}
