package dev.credence.internal.app;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.settings.Configuration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsPropertiesTest {
  @ParameterizedTest
  @CsvSource({
    "'', 1000",
    "'partitions: 48', 1000",
    "'partitions: 1000', 100",
    "'kafka: {producer.batch.size: 900000}', 100"
  })
  void batchesLingerOnlyIfThoseOfEveryPartitionFitInTheProducersBuffer(String yaml, int linger) {
    Configuration settings = Configuration.parse(yaml);
    Map<String, Object> batching = StreamsProperties.batching(settings, 1);
    assertThat(batching).containsEntry("linger.ms", linger);
    if (linger > 100) {
      assertThat(10L * settings.partitions() * (int) requireNonNull(batching.get("batch.size")))
          .isLessThanOrEqualTo(32 << 20);
    }
  }
}
