package dev.credence.internal.settings;

import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Where alerts are posted. Whoever has the address can usually post to it, so no message quotes it
 * or a header.
 */
public record Webhook(URI url, Map<String, String> headers) {
  static Webhook read(Setting notify) {
    if (!Set.of("url", "headers").containsAll(notify.entries().keySet())) {
      throw notify.bad("the only settings here are url and headers, as in {url: \"https://…\"}");
    }
    URI url = address(notify.get("url"));
    Setting given = notify.get("headers");
    Map<String, String> headers = new TreeMap<>();
    given
        .entries()
        .forEach((name, value) -> {
          if (!canSend(name, "any")) {
            throw given.bad(
                "one of these names is not a header's, or is one that cannot be set, such as Host or Content-Length");
          }
          // A secret that comes from a file often ends with a line break.
          String text = value.text().strip();
          if (!canSend(name, text)) {
            throw value.bad("a header's value must be one line of plain characters");
          }
          headers.put(name, text);
        });
    return new Webhook(url, Map.copyOf(headers));
  }

  private static URI address(Setting given) {
    String text = given.text().strip();
    if (!isAddress(text)) {
      throw given.bad(
          "this must be one http:// or https:// address, with no spaces, whose host has no \"_\"");
    }
    URI url = URI.create(text);
    if (url.getUserInfo() != null) {
      throw given.bad("a login goes in an Authorization header, and not in the address");
    }
    return url;
  }

  private static boolean isAddress(String text) {
    try {
      return HttpRequest.newBuilder(URI.create(text)).build().uri().getPort() <= 65_535;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static boolean canSend(String name, String value) {
    try {
      HttpRequest.newBuilder().header(name, value);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public String toString() {
    return "Webhook";
  }
}
