package dev.credence.streams;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.cli.Cli;
import dev.credence.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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
final class Driver implements AutoCloseable {
  static final Instant NOW = Instant.parse("2026-03-10T00:00:00Z");

  final TopologyTestDriver driver;

  Driver(StreamsBuilder builder, Path stateDir) {
    Properties properties = new Properties();
    properties.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    properties.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
    driver = new TopologyTestDriver(builder.build(), properties, NOW);
  }

  static StreamsBuilder service(Settings settings) {
    StreamsBuilder builder = new StreamsBuilder();
    Credence.service(builder, settings);
    return builder;
  }

  TestInputTopic<String, String> input(String topic) {
    return driver.createInputTopic(
        topic, new StringSerializer(), new StringSerializer(), NOW, Duration.ZERO);
  }

  <V> TestOutputTopic<String, V> output(String topic, Serde<V> serde) {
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
