package dev.credence.internal.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;

/** The dashboard's page, scripts and style, from the jar. */
public final class DashboardFiles {
  public static final String PAGE = "index.html";

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  /** A file, with its media type. */
  public record Asset(String type, String text) {}

  private DashboardFiles() {}

  public static Optional<Asset> named(String name) {
    String type =
        name.matches("[\\w-]+\\.\\w+") ? TYPES.get(name.substring(name.indexOf('.') + 1)) : null;
    try (InputStream file = type == null ? null : DashboardFiles.class.getResourceAsStream(name)) {
      return file == null
          ? Optional.empty()
          : Optional.of(new Asset(type + ";charset=utf-8", new String(file.readAllBytes(), UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
