package dev.credence.internal.settings;

import dev.credence.internal.model.AttributionWindow;
import dev.credence.internal.model.Rules;
import dev.credence.internal.schema.Registry;
import dev.credence.message.BadInput;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** Reads the top level of the settings. */
final class SettingsReader {

  private SettingsReader() {}

  static Configuration read(Setting root, Map<String, String> environment) {
    root.allow(
        "name",
        "kafka",
        "dataDir",
        "partitions",
        "topics",
        "seed",
        "snapshots",
        "attribution",
        "http",
        "schemaRegistry",
        "notify",
        "requests",
        "inputs",
        "models");
    String name = root.get("name").optional(SettingsReader::topicName).orElse("credence");
    Configuration.Topics topics = topics(root.get("topics"), name);
    Rules rules = rules(root);
    Setting dataDir = root.get("dataDir");
    return new Configuration(
        name,
        KafkaProperties.read(root.get("kafka"), environment),
        dataDir.check(() -> Path.of(dataDir.optional(Setting::text).orElse("credence-data"))),
        root.get("partitions").optional(count -> (int) Values.whole(count, 1, 1000)).orElse(6),
        topics,
        http(root.get("http"), environment),
        root.get("schemaRegistry").optional(SettingsReader::registry).orElse(null),
        root.get("notify").optional(Webhook::read).orElse(null),
        root.get("requests").allow("wait").get("wait").optional(Values::flag).orElse(true),
        InputReader.read(root.get("inputs"), topics.names(), rules),
        rules);
  }

  private static Rules rules(Setting root) {
    Setting snapshots = root.get("snapshots").allow("interval", "grid");
    boolean publishGrid = snapshots.get("grid").optional(Values::flag).orElse(true);
    return new Rules(
        ModelReader.read(root.get("models"), publishGrid),
        root.get("seed")
            .optional(seed -> Values.whole(seed, Long.MIN_VALUE, Long.MAX_VALUE))
            .orElse(0L),
        snapshots.get("interval").optional(Values::duration).orElse(Duration.ofSeconds(1)),
        publishGrid,
        attribution(root.get("attribution").allow("window", "grace")));
  }

  private static AttributionWindow attribution(Setting given) {
    Duration window = given.get("window").optional(Values::duration).orElse(Duration.ofHours(1));
    return new AttributionWindow(
        window,
        given
            .get("grace")
            .optional(Values::duration)
            .orElse(AttributionWindow.defaultGrace(window)));
  }

  private static Configuration.Topics topics(Setting topics, String prefix) {
    topics.allow("create", "replicationFactor", "names");
    Setting given =
        topics
            .get("names")
            .allow(Arrays.stream(Topic.values()).map(Topic::label).toArray(String[]::new));
    Map<Topic, String> names = new EnumMap<>(Topic.class);
    for (Topic topic : Topic.values()) {
      String name =
          given
              .get(topic.label())
              .optional(SettingsReader::topicName)
              .orElse(prefix + "." + topic.label());
      if (names.containsValue(name)) {
        throw given.bad("two topics are called " + name + "; give each its own name");
      }
      names.put(topic, name);
    }
    return new Configuration.Topics(
        topics.get("create").optional(Values::flag).orElse(true),
        topics
            .get("replicationFactor")
            .optional(factor -> (int) Values.whole(factor, 1, 100))
            .orElse(null),
        Collections.unmodifiableMap(names));
  }

  /** No message quotes the URL, in case it holds a password. */
  private static Registry registry(Setting registry) {
    registry.allow("url", "username", "password");
    String url = registry.get("url").text().replaceFirst("/+$", "");
    if (!url.matches("https?://([a-zA-Z\\d.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?(/[\\w./~-]*)?")) {
      throw registry
          .get("url")
          .bad(
              "this must be one http:// or https:// address, whose host has no \"_\". A login goes in username and password");
    }
    if (registry.get("password").isSet() && !registry.get("username").isSet()) {
      throw registry.get("username").bad("this is needed with a password");
    }
    return new Registry(
        url,
        registry
            .get("username")
            .optional(Setting::text)
            .filter(name -> !name.isEmpty())
            .orElse(null),
        registry.get("password").optional(Setting::text).orElse(""));
  }

  static String topicName(Setting name) {
    if (!name.text().matches("(?!\\.+$)[\\w.-]{1,200}")) {
      throw name.bad(
          BadInput.quote(name.text())
              + " cannot name a topic; use up to 200 letters, digits, \".\", \"_\" and \"-\"");
    }
    return name.text();
  }

  private static Configuration.Http http(Setting http, Map<String, String> environment) {
    http.allow("host", "port", "token", "advertise");
    // Loopback cannot be reached in a container, so the image names another host. It serves only
    // with a token.
    String imageHost = environment.get("CREDENCE_HTTP_HOST");
    String token =
        http.get("token")
            .optional(Setting::text)
            .orElse(imageHost == null ? null : environment.get("CREDENCE_TOKEN"));
    Configuration.Http read =
        new Configuration.Http(
            http.get("host")
                .optional(Setting::text)
                .orElse(imageHost == null || token == null ? "127.0.0.1" : imageHost),
            http.get("port").optional(port -> (int) Values.whole(port, 0, 65_535)).orElse(8080),
            token,
            http.get("advertise").optional(Setting::text).orElse(null));
    if (read.token() == null && !read.isLoopback()) {
      throw http.get("host")
          .bad(
              "other machines could read and change the counts, so a token is needed. Add to http:\n  token: ${CREDENCE_TOKEN}");
    }
    if (read.token() != null && !read.token().matches("[!-~]+")) {
      throw http.get("token").bad("a token must be ASCII with no spaces, and not empty");
    }
    if (read.advertise() != null
        && !read.advertise().matches("([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?")) {
      throw http.get("advertise").bad("this must be a host, or host:port");
    }
    return read;
  }
}
