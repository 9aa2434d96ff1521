package dev.credence.internal.client;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.KafkaProperties;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Opens Kafka clients, each with the user's properties, so that SASL and TLS reach all of them. */
public final class Clients {
  /** Where the embedded broker listens by default. */
  public static final int LOCAL_PORT = 9092;

  /** The properties of an admin client whose calls fail within seconds. */
  public static final Map<String, Object> IMPATIENT =
      Map.of(
          AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
          5000,
          AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
          5000);

  /**
   * While no broker answers, an admin client would go back to the bootstrap servers a thousand
   * times a second. With this it never does, so one that lives long needs {@link
   * #hasLostTheBrokers}.
   */
  public static final Map<String, Object> NO_SPINNING =
      Map.of(AdminClientConfig.METADATA_RECOVERY_STRATEGY_CONFIG, "none");

  private static final String LOCAL_BROKER = "127.0.0.1:" + LOCAL_PORT;

  private static final Duration FIRST_CONTACT = Duration.ofSeconds(6);

  /** How Java and Kafka report a login module or another plug-in that they cannot load. */
  private static final Pattern MISSING_CLASS =
      Pattern.compile(
          "(?:No LoginModule found for|Class) (\\w+(?:\\.[\\w$]+){2,})(?: could not be found| cannot be found|$)");

  private final Map<String, String> properties;

  /** Uses the settings' cluster, or else the local broker. */
  public Clients(Configuration settings) {
    properties =
        settings.withBootstrapServers(settings.bootstrapServers().orElse(LOCAL_BROKER)).kafka();
  }

  /** Returns the cluster's address. */
  public String servers() {
    return requireNonNull(properties.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG));
  }

  /**
   * Opens an admin client, or throws {@link ClusterProblem} soon if the cluster does not answer.
   */
  public Admin connect() {
    return tryConnecting()
        .orElseThrow(() ->
            new ClusterProblem(
                "no Kafka broker answers at "
                    + servers()
                    + "; start one with `credence run`, or check --bootstrap-servers and the security settings"));
  }

  /** Opens an admin client, or soon returns nothing if the cluster does not answer. */
  public Optional<Admin> tryConnecting() {
    Admin admin = admin(Map.of());
    boolean answers = false;
    try {
      answers = answers(admin);
      return answers ? Optional.of(admin) : Optional.empty();
    } finally {
      if (!answers) {
        admin.close(Duration.ZERO);
      }
    }
  }

  private boolean answers(Admin admin) {
    return Futures.unless(
            TimeoutException.class,
            admin
                .describeCluster(
                    new DescribeClusterOptions().timeoutMs((int) FIRST_CONTACT.toMillis()))
                .nodes(),
            "cannot connect to Kafka at " + servers())
        .isPresent();
  }

  /**
   * Returns true if a new client finds the cluster and this one does not, as when every broker's
   * address has changed.
   */
  public boolean hasLostTheBrokers(Admin admin) {
    try (Admin fresh = admin(Map.of())) {
      return answers(fresh) && !answers(admin);
    } catch (ClusterProblem refused) {
      return false;
    }
  }

  /** Opens an admin client whose calls fail within seconds, for those who will ask again. */
  public Admin impatientAdmin() {
    return admin(IMPATIENT);
  }

  private Admin admin(Map<String, Object> own) {
    Map<String, Object> config = configFor("admin.", own);
    NO_SPINNING.forEach(config::putIfAbsent);
    return open(() -> Admin.create(config));
  }

  /** Opens a producer, with properties of the caller's on top of the user's. */
  public Producer<byte[], byte[]> producer(Map<String, Object> own) {
    Map<String, Object> config = configFor("producer.", own);
    config.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    config.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
    return open(
        () -> new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** Writes a few records, and returns once Kafka has them. */
  public void write(Collection<ProducerRecord<byte[], byte[]>> records) {
    if (!records.isEmpty()) {
      try (Producer<byte[], byte[]> producer = producer(Map.of())) {
        records.stream()
            .map(producer::send)
            .toList()
            .forEach(sent ->
                Futures.await(sent, "cannot write to " + records.iterator().next().topic()));
      }
    }
  }

  /** Opens a consumer of committed records that belongs to no group. */
  public KafkaConsumer<byte[], byte[]> consumer() {
    return consumer(Map.of());
  }

  /**
   * Opens a consumer of committed records, with properties of the caller's on top of the user's.
   */
  public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> own) {
    Map<String, Object> config =
        configFor(
            "consumer.",
            Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false));
    config.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    config.putAll(own);
    // Closing waits for the fetch that is under way.
    config.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
    return open(() ->
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  private Map<String, Object> configFor(String prefix, Map<String, Object> own) {
    Map<String, Object> config = new HashMap<>(properties);
    config
        .keySet()
        .removeIf(name -> KafkaProperties.isForOneClient(name) || name.startsWith("topic."));
    properties.forEach((name, value) -> {
      if (name.startsWith(prefix)) {
        config.put(name.substring(prefix.length()), value);
      }
    });
    config.putAll(own);
    return config;
  }

  /**
   * Opens any client. Kafka's own messages may quote a secret that it could not parse; ours do not.
   */
  public <T> T open(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException | IllegalArgumentException e) {
      String message =
          requireNonNull(
              new ClusterProblem("cannot use the kafka settings for " + servers(), e).getMessage());
      Matcher missing = MISSING_CLASS.matcher(message);
      if (missing.find()) {
        message =
            "the kafka settings name the class "
                + missing.group(1)
                + ", which is not on the class path: put its jar in the plugins folder, beside Credence's bin folder";
      } else if (properties.keySet().stream().anyMatch(name -> name.endsWith("sasl.jaas.config"))
          && message.matches("(?is).*(jaas|login|key ').*")) {
        message =
            "kafka.sasl.jaas.config cannot be used; it takes the form: <login module> required name=\"value\" ...;";
      }
      throw new ClusterProblem(message);
    }
  }
}
