package dev.credence.internal.reading;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a {@link RecordRun} and copies nothing. In Kafka's format, a record is its length,
 * a spare byte, its timestamp and its offset less those of the batch, its key and its value after
 * their lengths, and its headers. {@code BatchRunsTest} holds this to what Kafka's own code reads.
 */
final class RunCursor extends RecordCursor {
  /** The most bytes in the length that a record starts with. */
  private static final int LONGEST_PREFIX = 5;

  private final RecordRun run;
  private final byte[] bytes;
  private int position;
  private int start;
  private int end;
  private int keyStart;
  private int keyLength;
  private int skipped;
  private long unskippedBytes;

  RunCursor(RecordRun run) {
    this.run = run;
    bytes = run.value();
  }

  /** Passes over the whole records before a position, unread. Returns where the last one ends. */
  int skipTo(int limit) {
    // Every record is longer than this, so none is missed by waiting for that many bytes.
    while (end + LONGEST_PREFIX <= limit) {
      position = end;
      long length = number();
      if (length <= 0) {
        throw malformed();
      }
      if (position + length > limit) {
        unskippedBytes = position + length - end;
        break;
      }
      skipped++;
      start = end;
      end = position + (int) length;
    }
    return end;
  }

  /** Returns how many records {@link #skipTo} passed over. */
  int skipped() {
    return skipped;
  }

  /** Returns the size of the record that {@link #skipTo} stopped before, if it could tell. */
  int sizeOfNext() {
    return Math.toIntExact(unskippedBytes);
  }

  /** Returns the offset of the last record that {@link #skipTo} passed over. */
  long lastSkipped() {
    read();
    return offset;
  }

  @Override
  public boolean next() {
    while (end < bytes.length) {
      start = end;
      read();
      if (offset >= run.from()) {
        return offset < run.until();
      }
    }
    return false;
  }

  private void read() {
    position = start;
    int length = (int) number();
    end = position + length;
    position++;
    long created = run.batch().baseTimestamp() + number();
    timestamp = run.batch().appendTime() == null ? created : run.batch().appendTime();
    offset = run.batch().baseOffset() + number();
    keyLength = passPart();
    keyStart = position - keyLength;
    int valueLength = passPart();
    valueArray = valueLength < 0 ? null : bytes;
    valueStart = position - Math.max(0, valueLength);
    valueEnd = position;
  }

  /** Passes over the key or the value, and returns its length, which is negative for a null. */
  private int passPart() {
    int length = (int) number();
    if (length >= end - position) {
      throw malformed();
    }
    position += Math.max(0, length);
    return length;
  }

  /** Reads seven bits from each byte. The lowest of all is the sign. */
  private long number() {
    byte next = bytes[position++];
    long bits = next & 0x7F;
    for (int shift = 7; next < 0; shift += 7) {
      next = bytes[position++];
      bits |= (next & 0x7FL) << shift;
    }
    return bits >>> 1 ^ -(bits & 1);
  }

  private InvalidRecordException malformed() {
    return new InvalidRecordException(
        "a record of the batch at offset " + run.batch().baseOffset() + " is malformed");
  }

  @Override
  byte @Nullable [] key() {
    return keyLength < 0 ? null : Arrays.copyOfRange(bytes, keyStart, keyStart + keyLength);
  }

  @Override
  Headers headers() {
    ByteBuffer record = ByteBuffer.wrap(bytes, start, end - start);
    return new RecordHeaders(
        DefaultRecord.readFrom(record, 0, 0, RecordBatch.NO_SEQUENCE, null).headers());
  }
}
