package dev.credence.internal.reading;

import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * A run, as Kafka's consumer takes a record out of a batch. Its value is empty and not null, so
 * that the deserializer sees it and can count its size.
 */
record RunStandIn(long offset, RecordRun run) implements Record {
  @Override
  public Header[] headers() {
    return new Header[] {run};
  }

  @Override
  public int sizeInBytes() {
    return run.value().length;
  }

  @Override
  public ByteBuffer value() {
    return ByteBuffer.allocate(0);
  }

  @Override
  public boolean hasValue() {
    return true;
  }

  @Override
  public int valueSize() {
    return 0;
  }

  @Override
  public @Nullable ByteBuffer key() {
    return null;
  }

  @Override
  public boolean hasKey() {
    return false;
  }

  @Override
  public int keySize() {
    return -1;
  }

  @Override
  public long timestamp() {
    return RecordBatch.NO_TIMESTAMP;
  }

  @Override
  public int sequence() {
    return RecordBatch.NO_SEQUENCE;
  }

  /** The consumer has checked the checksum of the whole batch. */
  @Override
  public void ensureValid() {}

  @Override
  public boolean hasMagic(byte magic) {
    return magic >= RecordBatch.MAGIC_VALUE_V2;
  }

  @Override
  public boolean isCompressed() {
    return false;
  }

  @Override
  public boolean hasTimestampType(TimestampType type) {
    return false;
  }
}
