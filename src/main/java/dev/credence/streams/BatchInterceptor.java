package dev.credence.streams;

import dev.credence.kafka.InternalTopic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
 * a batch commits or aborts whole. The topology works without this, a record at a time.
 *
 * <p>It also stands in an empty record for offsets that hold none (transaction markers, aborted
 * writes), so that committed offsets reach the end of their partitions; {@link InputWatch} needs
 * that.
 */
public final class BatchInterceptor implements ConsumerInterceptor<byte[], byte[]> {
  /** The Streams property that must name this class. */
  public static final String PROPERTY =
      StreamsConfig.mainConsumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);

  private static final byte[] EMPTY = {};

  /** A consumer that keeps up seldom finds this many records waiting. */
  private static final int BACKLOG_POLL = 10_000;

  /** It travels as a header object, so nothing is copied and no producer can forge one. */
  static final class Batch implements Header {
    final boolean fromBacklog;
    List<ConsumerRecord<byte[], byte[]>> records;

    private Batch(List<ConsumerRecord<byte[], byte[]>> records, boolean fromBacklog) {
      this.records = records;
      this.fromBacklog = fromBacklog;
    }

    /** Streams keeps each task's last record, and every garbage collection would copy all these. */
    void release() {
      records = List.of();
    }

    @Override
    public String key() {
      return "credence-batch";
    }

    @Override
    public byte[] value() {
      return EMPTY;
    }

    static @Nullable Batch of(Record<?, ?> record) {
      return record.headers().lastHeader("credence-batch") instanceof Batch batch ? batch : null;
    }
  }

  private Set<String> shuffles = Set.of();
  private int fullPoll = Integer.MAX_VALUE;

  /** Called by the consumer. */
  public BatchInterceptor() {}

  /**
   * Only then may a request wait for the observations that were sent before it. Otherwise a
   * trailing transaction marker could keep it waiting until the next event.
   */
  static boolean isInstalled(ProcessorContext<?, ?> context) {
    Object installed = context.appConfigs().get(PROPERTY);
    return String.valueOf(installed).contains(BatchInterceptor.class.getName());
  }

  @Override
  public void configure(Map<String, ?> config) {
    String prefix = config.get(ConsumerConfig.GROUP_ID_CONFIG) + "-";
    shuffles =
        Arrays.stream(InternalTopic.values())
            .map(topic -> topic.topic(prefix))
            .collect(Collectors.toSet());
    int mostRecords =
        Integer.parseInt(String.valueOf(config.get(ConsumerConfig.MAX_POLL_RECORDS_CONFIG)));
    fullPoll = Math.min(BACKLOG_POLL, mostRecords / 2);
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> packed = new HashMap<>();
    Set<TopicPartition> partitions = new HashSet<>(polled.partitions());
    partitions.addAll(polled.nextOffsets().keySet());
    for (TopicPartition partition : partitions) {
      List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
      List<ConsumerRecord<byte[], byte[]>> passed = new ArrayList<>();
      if (shuffles.contains(partition.topic())) {
        passed.addAll(records);
      } else if (!records.isEmpty()) {
        // Streams commits the offset of the first record that it has not processed.
        passed.add(
            standIn(
                partition,
                records.get(0).offset(),
                System.currentTimeMillis(),
                new Batch(records, polled.count() >= fullPoll)));
      }
      OffsetAndMetadata next = polled.nextOffsets().get(partition);
      if (next != null
          && (records.isEmpty() || next.offset() > records.get(records.size() - 1).offset() + 1)) {
        // At the next offset, since the one before may be a record that has been counted. With the
        // earliest timestamp, so that it never waits behind another partition's records.
        passed.add(standIn(partition, next.offset(), 0, new Batch(List.of(), false)));
      }
      packed.put(partition, passed);
    }
    return new ConsumerRecords<>(packed, polled.nextOffsets());
  }

  private static ConsumerRecord<byte[], byte[]> standIn(
      TopicPartition partition, long offset, long timestamp, Batch batch) {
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
        new RecordHeaders(new Header[] {batch}),
        Optional.empty());
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}
}
