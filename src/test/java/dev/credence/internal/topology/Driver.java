package dev.credence.internal.topology;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.settings.Configuration;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;

/** The service's topology in the test driver, a record at a time and with no interceptor. */
public final class Driver implements AutoCloseable {
  static final Instant NOW = Instant.parse("2026-03-10T00:00:00Z");

  public final TopologyTestDriver driver;

  public Driver(StreamsBuilder builder, Path stateDir) {
    this(builder, stateDir, Map.of());
  }

  public Driver(StreamsBuilder builder, Path stateDir, Map<String, String> config) {
    Properties properties = new Properties();
    properties.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    properties.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
    properties.putAll(config);
    driver = new TopologyTestDriver(builder.build(), properties, NOW);
  }

  static StreamsBuilder service(Configuration settings) {
    StreamsBuilder builder = new StreamsBuilder();
    CredenceTopology.service(builder, settings, topic -> false);
    return builder;
  }

  public TestInputTopic<String, String> input(String topic) {
    return driver.createInputTopic(
        topic, new StringSerializer(), new StringSerializer(), NOW, Duration.ZERO);
  }

  public <V> TestOutputTopic<String, V> output(String topic, Serde<V> serde) {
    driver.advanceWallClockTime(Duration.ofSeconds(2));
    return driver.createOutputTopic(topic, new StringDeserializer(), serde.deserializer());
  }

  List<JsonNode> json(String topic) {
    return output(topic, Serdes.String()).readValuesToList().stream()
        .filter(Objects::nonNull)
        .map(Cli::json)
        .toList();
  }

  @Override
  public void close() {
    driver.close();
  }
}
