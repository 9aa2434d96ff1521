package dev.credence.internal.topology;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.streams.StreamsConfig;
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
 *
 * <p>Only the service's processors understand these records, so it does nothing in a consumer that
 * {@link #install} did not set up.
 */
public final class BatchInterceptor implements ConsumerInterceptor<byte[], byte[]> {
  private static final String INPUTS_CONFIG = "credence.batched.topics";
  private static final String POLL_HEADER = "credence-poll";
  private static final byte[] EMPTY = {};

  /** A consumer that keeps up seldom finds this many records waiting. */
  private static final int BACKLOG_POLL = 10_000;

  /**
   * One partition's polled records. They travel as a header object, so no producer can forge them.
   */
  static final class Poll implements Header {
    private final boolean fromBacklog;
    private List<ConsumerRecord<byte[], byte[]>> records;

    private Poll(List<ConsumerRecord<byte[], byte[]>> records, boolean fromBacklog) {
      this.records = records;
      this.fromBacklog = fromBacklog;
    }

    static @Nullable Poll of(Record<?, ?> record) {
      return record.headers().lastHeader(POLL_HEADER) instanceof Poll poll ? poll : null;
    }

    boolean isFromBacklog() {
      return fromBacklog;
    }

    /**
     * Returns the records and lets go of them, since Streams keeps each task's last record on the
     * heap.
     */
    List<ConsumerRecord<byte[], byte[]>> take() {
      List<ConsumerRecord<byte[], byte[]>> taken = records;
      records = List.of();
      return taken;
    }

    @Override
    public String key() {
      return POLL_HEADER;
    }

    @Override
    public byte[] value() {
      return EMPTY;
    }
  }

  private Set<String> inputs = Set.of();
  private int fullPoll;

  /** The consumer calls this. */
  public BatchInterceptor() {}

  /** Adds this to the service's Streams properties, after any interceptors of the user's own. */
  public static void install(Map<String, Object> config, Set<String> inputTopics) {
    String property = StreamsConfig.mainConsumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
    Object theirs =
        config.getOrDefault(
            property,
            config.get(StreamsConfig.consumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG)));
    config.put(property, (theirs == null ? "" : theirs + ",") + BatchInterceptor.class.getName());
    config.put(StreamsConfig.mainConsumerPrefix(INPUTS_CONFIG), String.join(",", inputTopics));
  }

  /** Returns the offset after the record that is being processed. An added record takes up none. */
  static long offsetAfter(Record<?, ?> record, ProcessorContext<?, ?> context) {
    return context.recordMetadata().orElseThrow().offset() + (Poll.of(record) == null ? 1 : 0);
  }

  @Override
  public void configure(Map<String, ?> config) {
    if (config.get(INPUTS_CONFIG) instanceof String topics) {
      inputs = Set.of(topics.split(",", -1));
      int mostRecords =
          Integer.parseInt(String.valueOf(config.get(ConsumerConfig.MAX_POLL_RECORDS_CONFIG)));
      fullPoll = Math.min(BACKLOG_POLL, mostRecords / 2);
    }
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
    if (inputs.isEmpty()) {
      return polled;
    }
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> packed = new HashMap<>();
    Set<TopicPartition> partitions = new HashSet<>(polled.partitions());
    partitions.addAll(polled.nextOffsets().keySet());
    for (TopicPartition partition : partitions) {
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
                new Poll(records, polled.count() >= fullPoll)));
      }
      OffsetAndMetadata next = polled.nextOffsets().get(partition);
      if (next != null
          && (records.isEmpty() || next.offset() > records.get(records.size() - 1).offset() + 1)) {
        // It goes at the next offset, since the one before may be a record that has been counted.
        // It has
        // the earliest timestamp, so that it never waits behind another partition's records.
        passed.add(standIn(partition, next.offset(), 0, new Poll(List.of(), false)));
      }
      packed.put(partition, passed);
    }
    return new ConsumerRecords<>(packed, polled.nextOffsets());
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

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}
}
