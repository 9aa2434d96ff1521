package dev.credence.internal.reading;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Some records of one batch, decompressed but still in Kafka's record format. The consumer hands a
 * run over as the only header of a stand-in record. That header is an object, so no producer can
 * forge it.
 *
 * @param value the bytes of whole records
 * @param records how many those are
 * @param from the records before this offset have been delivered already
 * @param until the records from this offset on are to be read later
 */
@SuppressWarnings("ArrayRecordComponent")
record RecordRun(Batch batch, byte[] value, int records, long from, long until) implements Header {
  private static final String HEADER = "credence-run";

  /**
   * What a record's offset and timestamp are counted from.
   *
   * @param appendTime if the broker stamped the batch, the timestamp of all its records
   */
  record Batch(long baseOffset, long baseTimestamp, @Nullable Long appendTime) {}

  static @Nullable RecordRun of(ConsumerRecord<?, ?> record) {
    return record.headers().lastHeader(HEADER) instanceof RecordRun run ? run : null;
  }

  @Override
  public String key() {
    return HEADER;
  }
}
