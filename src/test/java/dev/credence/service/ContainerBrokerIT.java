package dev.credence.service;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.utility.DockerImageName;

/** The same suite on a Kafka container. {@code -Dkafka.image=NAME} replaces the image. */
class ContainerBrokerIT extends BrokerSuite {
  private static @Nullable KafkaContainer kafka;

  @BeforeEach
  void startTheContainerOnce() {
    assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "no Docker engine answers");
    if (kafka == null) {
      kafka =
          new KafkaContainer(
              DockerImageName.parse(System.getProperty("kafka.image", "apache/kafka:4.4.0"))
                  .asCompatibleSubstituteFor("apache/kafka"));
      kafka.start();
    }
  }

  @AfterAll
  static void stopIt() {
    if (kafka != null) {
      kafka.stop();
    }
  }

  @Override
  String servers() {
    return requireNonNull(kafka).getBootstrapServers();
  }
}
