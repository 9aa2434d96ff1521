package dev.credence.internal.reading;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.internals.CloseableIterator;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rest of a batch to Kafka's consumer as a few stand-in records, each of which carries a
 * {@link RecordRun} and has the offset of that run's last record.
 */
public final class BatchRuns implements CloseableIterator<Record> {
  private static final int RUN_BYTES = 16 * 1024;

  /** A thread cuts one run at a time, so all its batches share the space for that. */
  private static final ThreadLocal<byte[]> SPACE =
      ThreadLocal.withInitial(() -> new byte[RUN_BYTES]);

  private final RecordRun.Batch batch;
  private final InputStream records;
  private final long from;
  private final Runnable release;

  /** What was read of the record that the last run had no room for. */
  private byte[] begun = {};

  private @Nullable RunStandIn ahead;

  /**
   * Takes the batch's decompressed bytes from the start of some record, and leaves out the records
   * before an offset.
   */
  public BatchRuns(DefaultRecordBatch batch, InputStream records, long from, Runnable release) {
    this.batch =
        new RecordRun.Batch(
            batch.baseOffset(),
            batch.baseTimestamp(),
            batch.timestampType() == TimestampType.LOG_APPEND_TIME ? batch.maxTimestamp() : null);
    this.records = records;
    this.from = from;
    this.release = release;
  }

  @Override
  public boolean hasNext() {
    try {
      ahead = ahead != null ? ahead : cut(SPACE.get());
      return ahead != null;
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new KafkaException("cannot read the batch at offset " + batch.baseOffset(), e);
    }
  }

  @Override
  public Record next() {
    RunStandIn next = requireNonNull(hasNext() ? ahead : null);
    ahead = null;
    return next;
  }

  private @Nullable RunStandIn cut(byte[] space) throws IOException {
    System.arraycopy(begun, 0, space, 0, begun.length);
    int filled =
        begun.length + records.readNBytes(space, begun.length, space.length - begun.length);
    if (filled == 0) {
      return null;
    }
    RecordBytes in = new RecordBytes(batch, space);
    int count = 0;
    int last = 0;
    int end = 0;
    // Every record is longer than its prefix can be, so none is missed by waiting for that many
    // bytes.
    while (end + RecordBytes.LONGEST_PREFIX <= filled) {
      in.enter(end);
      if (in.end > filled) {
        break;
      }
      count++;
      last = end;
      end = in.end;
    }
    begun = Arrays.copyOfRange(space, end, filled);
    if (count > 0) {
      // The offset lies after the timestamp.
      in.enter(last);
      in.readTimestamp();
      byte[] whole = space.length > RUN_BYTES ? space : Arrays.copyOf(space, end);
      return new RunStandIn(
          in.readOffset(), new RecordRun(batch, whole, count, from, Long.MAX_VALUE));
    }
    if (filled < space.length) {
      throw new InvalidRecordException(
          "the batch at offset " + batch.baseOffset() + " is cut short");
    }
    // A record that is larger than the shared space gets one of just its size.
    return cut(new byte[in.end]);
  }

  @Override
  public void close() {
    release.run();
  }
}
