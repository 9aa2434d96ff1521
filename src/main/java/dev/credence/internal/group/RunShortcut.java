package dev.credence.internal.group;

import dev.credence.internal.reading.BatchRuns;
import java.io.InputStream;
import java.lang.reflect.Field;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.internals.AbstractFetch;
import org.apache.kafka.clients.consumer.internals.ClassicKafkaConsumer;
import org.apache.kafka.clients.consumer.internals.CompletedFetch;
import org.apache.kafka.clients.consumer.internals.FetchBuffer;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.CloseableIterator;

/**
 * Makes a consumer deliver the rest of the batch that it is reading as {@link BatchRuns}. Kafka
 * would make a dozen objects of each record, which takes as long as reading the event in it.
 * Checksums, aborted transactions and positions are matters of whole batches and of offsets, and so
 * remain the consumer's own work.
 *
 * <p>Kafka has no setting for this, so this class reaches into its private fields. The service's
 * jar holds the one version of Kafka that it was tested with. If a field is gone, no consumer can
 * be made.
 */
final class RunShortcut {
  /** With fewer records to come, making a run would cost more than it saves. */
  private static final int FEWEST_RECORDS = 4;

  private static final Field NEXT_IN_LINE = field(FetchBuffer.class, "nextInLineFetch");
  private static final Field BATCH = field(CompletedFetch.class, "currentBatch");
  private static final Field RECORD = field(CompletedFetch.class, "lastRecord");
  private static final Field RECORDS = field(CompletedFetch.class, "records");
  private static final Field DECOMPRESSED =
      field(nested(DefaultRecordBatch.class, "StreamRecordIterator"), "inputStream");

  private final Object fetchBuffer;

  RunShortcut(KafkaConsumer<?, ?> consumer) {
    try {
      Object classic = field(KafkaConsumer.class, "delegate").get(consumer);
      Object fetcher = field(ClassicKafkaConsumer.class, "fetcher").get(classic);
      fetchBuffer = field(AbstractFetch.class, "fetchBuffer").get(fetcher);
    } catch (IllegalAccessException e) {
      throw otherKafka(e);
    }
  }

  /** Call this while the consumer is deserializing a record, which it still delivers as usual. */
  void take() {
    try {
      Object fetch = NEXT_IN_LINE.get(fetchBuffer);
      long offset = ((Record) RECORD.get(fetch)).offset();
      if (BATCH.get(fetch) instanceof DefaultRecordBatch batch
          && batch.lastOffset() - offset >= FEWEST_RECORDS
          && RECORDS.get(fetch) instanceof CloseableIterator<?> usual
          && !(usual instanceof BatchRuns)) {
        InputStream records =
            batch.isCompressed()
                ? (InputStream) DECOMPRESSED.get(usual)
                : batch.recordInputStream(BufferSupplier.NO_CACHING);
        RECORDS.set(fetch, new BatchRuns(batch, records, offset + 1, usual::close));
      }
    } catch (IllegalAccessException e) {
      throw otherKafka(e);
    }
  }

  private static Class<?> nested(Class<?> outer, String name) {
    try {
      return Class.forName(outer.getName() + "$" + name);
    } catch (ClassNotFoundException e) {
      throw otherKafka(e);
    }
  }

  private static Field field(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw otherKafka(e);
    }
  }

  private static LinkageError otherKafka(ReflectiveOperationException cause) {
    return new LinkageError(
        "Kafka's client is not the version that Credence was built with", cause);
  }
}
