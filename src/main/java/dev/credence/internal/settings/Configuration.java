package dev.credence.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.model.Rules;
import dev.credence.internal.schema.BinarySchema;
import dev.credence.internal.schema.Registry;
import dev.credence.internal.schema.TopicFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Everything that can be configured. The factories throw {@link BadSettings}.
 *
 * @param name the application id, and the prefix of the topics
 * @param kafka client and Streams properties; they may hold secrets
 * @param partitions of the state; fixed at the first start
 * @param requestsWait whether a request through Kafka waits for the observations sent before it
 * @param inputs every topic that is read, Credence's own three included
 */
public record Configuration(
    String name,
    Map<String, String> kafka,
    Path dataDir,
    int partitions,
    Topics topics,
    Http http,
    @Nullable Registry registry,
    @Nullable Webhook webhook,
    boolean requestsWait,
    List<Input> inputs,
    Rules rules) {

  /**
   * How topics are named and made.
   *
   * @param replicationFactor if absent, 3, or as many brokers as a smaller cluster has
   */
  public record Topics(
      boolean create, @Nullable Integer replicationFactor, Map<Topic, String> names) {}

  /**
   * The HTTP server.
   *
   * @param advertise the {@code host:port} at which other instances reach this one
   */
  public record Http(String host, int port, @Nullable String token, @Nullable String advertise) {
    private static final Pattern LOOPBACK =
        Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|::1|\\[::1]");

    /** Returns true if only this machine can connect. */
    public boolean isLoopback() {
      return isLoopback(host);
    }

    /** Returns true if a host is plainly this machine, with no need to look it up. */
    public static boolean isLoopback(String host) {
      return LOOPBACK.matcher(host).matches();
    }

    /** Returns a host and port as a URL has them, with brackets around an IPv6 address. */
    public static String address(String host, int port) {
      return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }

    /** Returns true if the server listens on every address of the machine. */
    public boolean isWildcard() {
      return host.equals("0.0.0.0") || host.equals("::");
    }

    /** Returns the address at which this machine reaches the server. */
    public String localUrl() {
      return "http://" + (isWildcard() ? "127.0.0.1:" + port : this);
    }

    @Override
    public String toString() {
      return address(host, port);
    }
  }

  /** Returns the settings of an empty file, whatever the environment holds. */
  public static Configuration defaults() {
    return parse("");
  }

  /** Reads YAML text, with an empty environment. */
  public static Configuration parse(String yaml) {
    return parse(yaml, Map.of());
  }

  /** Reads YAML text, with these environment variables. */
  public static Configuration parse(String yaml, Map<String, String> environment) {
    return SettingsReader.read(
        Setting.root(new StringReader(yaml), "settings", environment), environment);
  }

  /** Reads a YAML file, with this process's environment variables. */
  public static Configuration load(Path file) throws IOException {
    try (Reader yaml = new UnicodeReader(new ByteArrayInputStream(Files.readAllBytes(file)))) {
      return SettingsReader.read(
          Setting.root(yaml, file.toString(), System.getenv()), System.getenv());
    }
  }

  /** Returns the name of one of Credence's own topics. */
  public String topic(Topic topic) {
    return requireNonNull(topics.names().get(topic));
  }

  /** Returns the mappings of each topic that is read. */
  public Map<String, List<Mapping>> mappingsByTopic() {
    return inputs.stream()
        .collect(
            Collectors.groupingBy(
                Input::topic,
                TreeMap::new,
                Collectors.mapping(Input::mapping, Collectors.toList())));
  }

  /** Returns how the values of a topic that is read are written. */
  public TopicFormat formatOf(String topic) {
    BinarySchema schema =
        inputs.stream()
            .filter(input -> input.topic().equals(topic))
            .findFirst()
            .map(Input::schema)
            .orElse(null);
    return new TopicFormat(registry, schema, !topics.names().containsValue(topic));
  }

  /**
   * Returns the topics whose records can change a count: all inputs but those of requests alone.
   */
  public Set<String> countedTopics() {
    return inputs.stream()
        .filter(input -> input.mapping().kind() != EventKind.REQUESTS)
        .map(Input::topic)
        .collect(Collectors.toSet());
  }

  /** Returns the topics of the inputs with {@code from: latest}. */
  public Set<String> topicsFromLatest() {
    return inputs.stream().filter(Input::fromLatest).map(Input::topic).collect(Collectors.toSet());
  }

  /**
   * Returns the {@code kafka.topic.*} settings, which new internal topics get, without their
   * prefix.
   */
  public Map<String, String> internalTopicConfig() {
    return kafka.entrySet().stream()
        .filter(property -> property.getKey().startsWith(StreamsConfig.TOPIC_PREFIX))
        .collect(
            Collectors.toMap(
                property -> property.getKey().substring(StreamsConfig.TOPIC_PREFIX.length()),
                Map.Entry::getValue));
  }

  /** Returns the consumer group that keeps the webhook's place in the alerts topic. */
  public String webhookGroup() {
    return name + "-notify";
  }

  /** Returns the cluster's address, if one is set. */
  public Optional<String> bootstrapServers() {
    return Optional.ofNullable(kafka.get("bootstrap.servers"));
  }

  /** Returns a copy that uses another cluster. */
  public Configuration withBootstrapServers(String servers) {
    Map<String, String> changed = new HashMap<>(kafka);
    changed.put("bootstrap.servers", servers);
    return new Configuration(
        name,
        Map.copyOf(changed),
        dataDir,
        partitions,
        topics,
        http,
        registry,
        webhook,
        requestsWait,
        inputs,
        rules);
  }

  /** Returns a copy that keeps its files in another folder. */
  public Configuration withDataDir(Path folder) {
    return new Configuration(
        name,
        kafka,
        folder,
        partitions,
        topics,
        http,
        registry,
        webhook,
        requestsWait,
        inputs,
        rules);
  }

  /** Returns a copy that serves HTTP on another port; 0 takes any free one. */
  public Configuration withHttpPort(int port) {
    return new Configuration(
        name,
        kafka,
        dataDir,
        partitions,
        topics,
        new Http(http.host, port, http.token, http.advertise),
        registry,
        webhook,
        requestsWait,
        inputs,
        rules);
  }

  /** Leaves out everything that could be a secret. */
  @Override
  public String toString() {
    return "Settings[" + name + "]";
  }
}
