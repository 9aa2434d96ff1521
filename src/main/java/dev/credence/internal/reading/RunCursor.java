package dev.credence.internal.reading;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a {@link RecordRun} and copies nothing. {@code BatchRunsTest} holds this to what
 * Kafka's own code reads.
 */
final class RunCursor extends RecordCursor {
  private final RecordRun run;
  private final byte[] bytes;
  private final RecordBytes in;
  private int start;
  private int keyStart;
  private int keyLength;

  RunCursor(RecordRun run) {
    this.run = run;
    bytes = run.value();
    in = new RecordBytes(run.batch(), bytes);
  }

  @Override
  public boolean next() {
    while (in.end < bytes.length) {
      read();
      if (offset >= run.from()) {
        return offset < run.until();
      }
    }
    return false;
  }

  private void read() {
    start = in.end;
    in.enter(start);
    timestamp = in.readTimestamp();
    offset = in.readOffset();
    keyLength = in.passPart();
    keyStart = in.position - keyLength;
    int valueLength = in.passPart();
    valueArray = valueLength < 0 ? null : bytes;
    valueStart = in.position - Math.max(0, valueLength);
    valueEnd = in.position;
  }

  @Override
  byte @Nullable [] key() {
    return keyLength < 0 ? null : Arrays.copyOfRange(bytes, keyStart, keyStart + keyLength);
  }

  @Override
  Headers headers() {
    ByteBuffer record = ByteBuffer.wrap(bytes, start, in.end - start);
    return new RecordHeaders(
        DefaultRecord.readFrom(record, 0, 0, RecordBatch.NO_SEQUENCE, null).headers());
  }
}
