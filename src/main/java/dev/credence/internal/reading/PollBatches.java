package dev.credence.internal.reading;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.cluster.Gap;
import dev.credence.internal.settings.Configuration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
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
 * Gathers several of the consumer's polls into one for Streams, which gets a single record for each
 * input partition. Streams spends more on a record than reading an event costs. And each small poll
 * is read at once, while it is still in the CPU's cache. Nothing is held between the records that
 * Streams gets, so each commits or aborts whole. The topology works without this, a record at a
 * time.
 *
 * <p>It also adds an empty record for offsets that hold none (transaction markers, aborted writes),
 * so that committed offsets reach the end of their partitions. Requests could otherwise wait behind
 * a marker until the next event.
 */
public final class PollBatches {
  private static final byte[] EMPTY = {};

  /** What has come of one partition. An input's records are digested, and a shuffle's are kept. */
  private static final class Gathered {
    final List<ConsumerRecord<byte[], byte[]>> kept = new ArrayList<>();
    @Nullable Digest digest;
    int records;
    long first;
    long last;
    OffsetAndMetadata next;

    Gathered(OffsetAndMetadata next) {
      this.next = next;
    }

    void count(long offset) {
      first = records++ == 0 ? offset : first;
      last = offset;
    }
  }

  private final Configuration settings;
  private final Map<String, TopicReader> readers;
  private final ToLongFunction<TopicPartition> answeredTo;
  private final Map<TopicPartition, Gathered> gathered = new HashMap<>();
  private long held;

  /** For each input partition that has a backlog, when that began, by {@link System#nanoTime}. */
  private final Map<TopicPartition, Long> unreadSince = new HashMap<>();

  /**
   * The function gives the offset before which a partition's requests have been answered already.
   */
  public PollBatches(Configuration settings, ToLongFunction<TopicPartition> answeredTo) {
    this.settings = settings;
    this.answeredTo = answeredTo;
    readers = TopicReader.forInputs(settings);
  }

  /** Returns the offset after the record that is being processed. An added record takes up none. */
  public static long offsetAfter(Record<?, ?> record, ProcessorContext<?, ?> context) {
    return context.recordMetadata().orElseThrow().offset() + (Poll.of(record) == null ? 1 : 0);
  }

  /** Adds a poll, leaving some partitions out. */
  public void add(ConsumerRecords<byte[], byte[]> polled, Set<TopicPartition> leftOut) {
    polled
        .nextOffsets()
        .forEach((partition, next) -> {
          if (!leftOut.contains(partition)) {
            Gathered own = gathered.computeIfAbsent(partition, _ -> new Gathered(next));
            own.next = next;
            add(partition, polled.records(partition), own);
          }
        });
  }

  private void add(
      TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records, Gathered own) {
    if (records.isEmpty()) {
      return;
    }
    TopicReader reader = readers.get(partition.topic());
    if (reader == null) {
      records.forEach(record -> own.count(record.offset()));
      own.kept.addAll(records);
      return;
    }
    Digest digest = own.digest == null ? new Digest(settings.rules()) : own.digest;
    long answered = answeredTo.applyAsLong(partition);
    long now = System.currentTimeMillis();
    held -= digest.size();
    for (ConsumerRecord<byte[], byte[]> polled : records) {
      read(reader, reader.sourceOf(polled), own, answered, digest, now);
    }
    held += digest.size();
    own.digest = digest;
  }

  private static void read(
      TopicReader reader,
      KafkaSource source,
      Gathered own,
      long answered,
      Digest digest,
      long now) {
    while (source.cursor().next()) {
      own.count(source.cursor().offset());
      reader.read(source, answered, digest, now);
    }
  }

  /** Returns the topics whose records are digested. */
  public Set<String> inputs() {
    return readers.keySet();
  }

  /** Returns how many sums, unsummed events and rejects have been gathered. */
  public long held() {
    return held;
  }

  /** Returns true if a test holds for one of the input partitions that have been gathered from. */
  public boolean anyInput(Predicate<TopicPartition> test) {
    return gathered.keySet().stream()
        .anyMatch(partition -> readers.containsKey(partition.topic()) && test.test(partition));
  }

  /**
   * Drops what has been gathered, and gives the offset at which each partition must be read again.
   */
  public void rewind(ObjLongConsumer<TopicPartition> seek) {
    gathered.forEach((partition, own) -> {
      if (own.records > 0) {
        seek.accept(partition, own.first);
      }
    });
    clear();
  }

  private void clear() {
    gathered.clear();
    held = 0;
  }

  /** Returns what Streams is to get of all that has been gathered. */
  public ConsumerRecords<byte[], byte[]> take(Predicate<TopicPartition> hasMore) {
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> packed = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>();
    gathered.forEach((partition, own) -> {
      if (own.digest != null) {
        Poll poll =
            new Poll(
                new Poll.Read(
                    partition.topic(),
                    own.records,
                    own.digest,
                    requireNonNull(readers.get(partition.topic()))::hasUsed),
                unreadFor(partition, hasMore.test(partition)),
                null);
        // Streams commits the offset of the first record that it has not processed.
        own.kept.add(standIn(partition, own.first, System.currentTimeMillis(), poll));
      }
      if (own.records == 0 || own.next.offset() > own.last + 1) {
        // It goes at the next offset, since the one before may be a record that has been
        // counted. It has the earliest timestamp, so that it never waits behind another
        // partition's records.
        own.kept.add(standIn(partition, own.next.offset(), 0, new Poll(null, null, null)));
      }
      packed.put(partition, own.kept);
      nextOffsets.put(partition, own.next);
    });
    clear();
    return new ConsumerRecords<>(packed, nextOffsets);
  }

  private @Nullable Duration unreadFor(TopicPartition partition, boolean hasMore) {
    if (!hasMore) {
      unreadSince.remove(partition);
      return null;
    }
    long now = System.nanoTime();
    return Duration.ofNanos(now - unreadSince.computeIfAbsent(partition, _ -> now));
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
            List.of(
                standIn(
                    partition, gap == null ? offset : gap.from(), 0, new Poll(null, null, gap)))),
        Map.of(partition, new OffsetAndMetadata(offset)));
  }

  static ConsumerRecord<byte[], byte[]> standIn(
      TopicPartition partition, long offset, long timestamp, Header content) {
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
        new RecordHeaders(new Header[] {content}),
        Optional.empty());
  }
}
