package dev.credence.internal.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.cluster.Gap;
import dev.credence.internal.settings.Configuration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PollBatchesTest {
  private static final TopicPartition INPUT = new TopicPartition("events", 0);

  private final PollBatches batches =
      new PollBatches(Configuration.parse("inputs: [{topic: events}]"), partition -> 0);

  private void add(long next, long... polled) {
    List<ConsumerRecord<byte[], byte[]>> records =
        Arrays.stream(polled)
            .mapToObj(offset -> new ConsumerRecord<>("events", 0, offset, new byte[0], new byte[0]))
            .toList();
    batches.add(
        new ConsumerRecords<>(Map.of(INPUT, records), Map.of(INPUT, new OffsetAndMetadata(next))),
        Set.of());
  }

  private List<Long> offsetsPassedOn(long next, long... polled) {
    add(next, polled);
    return batches.take(_ -> false).records(INPUT).stream().map(ConsumerRecord::offset).toList();
  }

  /** Streams may commit the offset of any record that it has not yet processed. */
  @Test
  void everyOffsetPassedOnIsSafeToResumeFrom() {
    assertThat(offsetsPassedOn(10, 7, 8, 9)).containsExactly(7L);
    assertThat(offsetsPassedOn(12, 7, 8, 9)).containsExactly(7L, 12L);
    assertThat(offsetsPassedOn(10)).containsExactly(10L);
  }

  @Test
  void aGapIsNotPassedUntilItHasBeenReported() {
    ConsumerRecords<byte[], byte[]> moved = PollBatches.moveTo(INPUT, 30, new Gap(INPUT, 10, 30));
    assertThat(moved.records(INPUT)).extracting(ConsumerRecord::offset).containsExactly(10L);
    assertThat(moved.nextOffsets()).containsEntry(INPUT, new OffsetAndMetadata(30));
  }

  @Test
  void severalPollsBecomeOneOrAreReadAgain() {
    add(5, 3, 4);
    assertThat(offsetsPassedOn(9, 6, 7)).containsExactly(3L, 9L);
    add(11, 9, 10);
    add(12, 11);
    Map<TopicPartition, Long> sought = new HashMap<>();
    batches.rewind(sought::put);
    assertThat(sought).isEqualTo(Map.of(INPUT, 9L));
    assertThat(batches.take(_ -> false).nextOffsets()).isEmpty();
  }
}
