package dev.credence.internal.topology;

import dev.credence.internal.cluster.Gap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Turns each input partition's polled records into one record that carries them all, because
 * Streams spends more on a record than parsing an event costs. Nothing is held between records, so
 * a poll commits or aborts whole. The topology works without this, a record at a time.
 *
 * <p>It also adds an empty record for offsets that hold none (transaction markers, aborted writes),
 * so that committed offsets reach the end of their partitions. Requests could otherwise wait behind
 * a marker until the next event.
 */
public final class PollBatches {
  private static final byte[] EMPTY = {};

  /** A consumer that keeps up seldom finds this many records waiting. */
  private static final int BACKLOG_POLL = 10_000;

  private final Set<String> inputs;
  private final int fullPoll;
  private final ToLongFunction<TopicPartition> answeredTo;

  /**
   * The function gives the offset before which a partition's requests have been answered already.
   */
  public PollBatches(
      Set<String> inputs, int mostRecords, ToLongFunction<TopicPartition> answeredTo) {
    this.inputs = inputs;
    this.answeredTo = answeredTo;
    fullPoll = Math.min(BACKLOG_POLL, mostRecords / 2);
  }

  /** Returns the offset after the record that is being processed. An added record takes up none. */
  static long offsetAfter(Record<?, ?> record, ProcessorContext<?, ?> context) {
    return context.recordMetadata().orElseThrow().offset() + (Poll.of(record) == null ? 1 : 0);
  }

  /** Returns what Streams is to get of a poll, leaving some partitions out. */
  public ConsumerRecords<byte[], byte[]> pack(
      ConsumerRecords<byte[], byte[]> polled, Set<TopicPartition> leftOut) {
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> packed = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>(polled.nextOffsets());
    nextOffsets.keySet().removeAll(leftOut);
    nextOffsets.forEach(
        (partition, next) -> {
          List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
          List<ConsumerRecord<byte[], byte[]>> passed = new ArrayList<>();
          if (!inputs.contains(partition.topic())) {
            passed.addAll(records);
          } else if (!records.isEmpty()) {
            // Streams commits the offset of the first record that it has not processed.
            passed.add(
                standIn(
                    partition,
                    records.get(0).offset(),
                    System.currentTimeMillis(),
                    new Poll(
                        records, polled.count() >= fullPoll, answeredTo.applyAsLong(partition))));
          }
          if (records.isEmpty() || next.offset() > records.get(records.size() - 1).offset() + 1) {
            // It goes at the next offset, since the one before may be a record that has been
            // counted.
            // It has the earliest timestamp, so that it never waits behind another partition's
            // records.
            passed.add(standIn(partition, next.offset(), 0, Poll.empty(null)));
          }
          packed.put(partition, passed);
        });
    return new ConsumerRecords<>(packed, nextOffsets);
  }

  /**
   * Returns a poll that makes Streams commit an offset. A gap before it is reported in the same
   * transaction.
   */
  public static ConsumerRecords<byte[], byte[]> moveTo(
      TopicPartition partition, long offset, @Nullable Gap gap) {
    return new ConsumerRecords<>(
        Map.of(
            partition,
            List.of(standIn(partition, gap == null ? offset : gap.from(), 0, Poll.empty(gap)))),
        Map.of(partition, new OffsetAndMetadata(offset)));
  }

  private static ConsumerRecord<byte[], byte[]> standIn(
      TopicPartition partition, long offset, long timestamp, Poll poll) {
    return new ConsumerRecord<>(
        partition.topic(),
        partition.partition(),
        offset,
        timestamp,
        TimestampType.CREATE_TIME,
        0,
        0,
        null,
        EMPTY,
        new RecordHeaders(new Header[] {poll}),
        Optional.empty());
  }
}
