package dev.credence.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class BatchInterceptorTest {
  private static final TopicPartition INPUT = new TopicPartition("events", 0);

  private Map<String, String> config =
      Map.of("credence.batched.topics", "events", "max.poll.records", "500");

  private List<Long> offsetsPassedOn(long next, long... polled) {
    List<ConsumerRecord<byte[], byte[]>> records =
        Arrays.stream(polled)
            .mapToObj(offset -> new ConsumerRecord<>("events", 0, offset, new byte[0], new byte[0]))
            .toList();
    try (BatchInterceptor interceptor = new BatchInterceptor()) {
      interceptor.configure(config);
      return interceptor
          .onConsume(
              new ConsumerRecords<>(
                  Map.of(INPUT, records), Map.of(INPUT, new OffsetAndMetadata(next))))
          .records(INPUT)
          .stream()
          .map(ConsumerRecord::offset)
          .toList();
    }
  }

  /** Streams may commit the offset of any record that it has not yet processed. */
  @Test
  void everyOffsetPassedOnIsSafeToResumeFrom() {
    assertThat(offsetsPassedOn(10, 7, 8, 9)).containsExactly(7L);
    assertThat(offsetsPassedOn(12, 7, 8, 9)).containsExactly(7L, 12L);
    assertThat(offsetsPassedOn(10)).containsExactly(10L);
  }

  @Test
  void inAUsersApplicationItLeavesTheRecordsAlone() {
    config = Map.of("max.poll.records", "500");
    assertThat(offsetsPassedOn(12, 7, 8, 9)).containsExactly(7L, 8L, 9L);
  }
}
