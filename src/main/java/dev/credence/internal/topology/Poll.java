package dev.credence.internal.topology;

import dev.credence.internal.cluster.Gap;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * One partition's polled records. They travel as a header object, so no producer can forge them.
 */
final class Poll implements Header {
  private static final String HEADER = "credence-poll";

  final boolean fromBacklog;

  /** The requests before this offset were answered before a reset. */
  final long answeredTo;

  /** What was deleted just before these records, if anything. */
  final @Nullable Gap gap;

  private List<ConsumerRecord<byte[], byte[]>> records;

  Poll(List<ConsumerRecord<byte[], byte[]>> records, boolean fromBacklog, long answeredTo) {
    this(records, fromBacklog, answeredTo, null);
  }

  private Poll(
      List<ConsumerRecord<byte[], byte[]>> records,
      boolean fromBacklog,
      long answeredTo,
      @Nullable Gap gap) {
    this.records = records;
    this.fromBacklog = fromBacklog;
    this.answeredTo = answeredTo;
    this.gap = gap;
  }

  static Poll empty(@Nullable Gap gap) {
    return new Poll(List.of(), false, 0, gap);
  }

  static @Nullable Poll of(Record<?, ?> record) {
    return record.headers().lastHeader(HEADER) instanceof Poll poll ? poll : null;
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
    return HEADER;
  }

  @Override
  public byte[] value() {
    return new byte[0];
  }
}
