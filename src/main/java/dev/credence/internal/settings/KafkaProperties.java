package dev.credence.internal.settings;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** Reads {@code kafka} and its environment variables, and refuses what would break exactly-once. */
public final class KafkaProperties {
  private static final String VARIABLE_PREFIX = "CREDENCE_KAFKA_";
  private static final Pattern CLIENT_PREFIX =
      Pattern.compile("^((main|restore|global)\\.consumer|consumer|producer|admin)\\.");

  /** A property that Credence owns: the values that it may still be given, and why no others. */
  private record Owned(String allowed, String reason) {}

  private static final Map<String, Owned> OWNED =
      Map.ofEntries(
          owned(
              "processing.guarantee",
              "exactly_once_v2",
              "events would be counted twice after a crash"),
          owned("isolation.level", "read_committed", "aborted events would be counted"),
          owned("enable.idempotence", "true", "a retry could write a record twice"),
          owned("acks", "all|-1", "losing a broker could lose counts"),
          owned("enable.auto.commit", "false", "offsets must commit with the counts"),
          owned(
              "auto.offset.reset",
              "earliest",
              "events could be skipped; use an input's from: latest"),
          owned("transactional.id", "", "each thread needs an id of its own"),
          owned("application.id", "", "it is the setting name"),
          owned("group.id", "", "it is the setting name"),
          owned(
              "group.protocol",
              "classic",
              "restarts rely on the classic protocol's static membership"),
          owned("state.dir", "", "it lies under the setting dataDir"),
          owned("application.server", "", "it is the setting http.advertise"),
          owned("replication.factor", "", "it is the setting topics.replicationFactor"),
          owned("enable.transactional.statestores", "true", "queries would see uncommitted counts"),
          owned(
              "default.interactive.query.isolation.level",
              "read_committed",
              "queries would see uncommitted counts"),
          owned("topic.cleanup.policy", "", "the changelogs are the only copy of the counts"),
          owned("topic.retention.ms", "", "deltas must be kept until they have been counted"),
          owned("topic.retention.bytes", "", "deltas must be kept until they have been counted"),
          owned(
              "processing.exception.handler", "", "skipping a failed batch would lose its counts"),
          owned(
              "production.exception.handler", "", "skipping a failed write would lose its counts"),
          owned(
              "default.production.exception.handler",
              "",
              "skipping a failed write would lose its counts"));

  private KafkaProperties() {}

  private static Map.Entry<String, Owned> owned(String name, String allowed, String reason) {
    return Map.entry(name, new Owned(allowed, reason));
  }

  /** The environment wins: CREDENCE_KAFKA_BOOTSTRAP_SERVERS sets bootstrap.servers. */
  static Map<String, String> read(Setting kafka, Map<String, String> environment) {
    Map<String, String> properties = new HashMap<>();
    kafka
        .entries()
        .forEach(
            (name, value) -> put(properties, name, String.join(",", value.texts()), value::bad));
    environment.forEach((variable, value) -> {
      if (variable.startsWith(VARIABLE_PREFIX)) {
        String name =
            variable.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT).replace('_', '.');
        put(properties, name, value, problem -> new BadSettings(variable + ": " + problem));
      }
    });
    return Map.copyOf(properties);
  }

  private static void put(
      Map<String, String> properties,
      String name,
      String value,
      Function<String, BadSettings> refusal) {
    String bare = CLIENT_PREFIX.matcher(name).replaceFirst("");
    Set<String> known =
        Stream.of(
                StreamsConfig.configDef().names(),
                ConsumerConfig.configNames(),
                ProducerConfig.configNames(),
                AdminClientConfig.configNames())
            .flatMap(Set::stream)
            .collect(Collectors.toCollection(TreeSet::new));
    // Plug-ins have properties of their own, so only a near miss is surely a mistake.
    Optional<String> meant =
        known.contains(bare) ? Optional.empty() : Suggestion.nearest(known, bare);
    if (meant.isPresent()) {
      throw refusal.apply("Kafka has no such property; did you mean " + meant.get() + "?");
    }
    Owned owned = OWNED.get(bare);
    if (owned != null
        && (value.isEmpty() || !value.toLowerCase(Locale.ROOT).matches(owned.allowed))) {
      throw refusal.apply("remove this, because " + owned.reason);
    }
    properties.put(name, value);
  }

  /** Returns true if a property has Streams' prefix for one kind of client, such as "producer.". */
  public static boolean isForOneClient(String name) {
    return CLIENT_PREFIX.matcher(name).lookingAt();
  }
}
