package dev.credence.internal.reading;

import org.apache.kafka.common.InvalidRecordException;

/**
 * A place among records in Kafka's format. A record is its length, a spare byte, its timestamp and
 * its offset less those of the batch, its key and its value after their lengths, and its headers.
 */
final class RecordBytes {
  /** The most bytes in the length that a record starts with. */
  static final int LONGEST_PREFIX = 5;

  private final RecordRun.Batch batch;
  private final byte[] bytes;

  int position;

  /** Where the record that was last entered ends. */
  int end;

  RecordBytes(RecordRun.Batch batch, byte[] bytes) {
    this.batch = batch;
    this.bytes = bytes;
  }

  /** Moves past the length and the spare byte of the record that starts at a position. */
  void enter(int start) {
    position = start;
    long length = number();
    if (length <= 0 || position + length > Integer.MAX_VALUE) {
      throw malformed();
    }
    end = position + (int) length;
    position++;
  }

  long readTimestamp() {
    long created = batch.baseTimestamp() + number();
    return batch.appendTime() == null ? created : batch.appendTime();
  }

  long readOffset() {
    return batch.baseOffset() + number();
  }

  /** Passes over the key or the value, and returns its length, which is negative for a null. */
  int passPart() {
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
        "a record of the batch at offset " + batch.baseOffset() + " is malformed");
  }
}
