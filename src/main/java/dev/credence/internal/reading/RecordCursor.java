package dev.credence.internal.reading;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over what one polled record stands for: itself, or the records of a {@link RecordRun}.
 * It starts before the first.
 */
public abstract sealed class RecordCursor permits RecordCursor.Single, RunCursor {
  long offset;
  long timestamp;

  /** The array in which the value lies, unless the record has none. */
  byte @Nullable [] valueArray;

  int valueStart;
  int valueEnd;

  public static RecordCursor of(ConsumerRecord<byte[], byte[]> polled) {
    RecordRun run = RecordRun.of(polled);
    return run == null ? new Single(polled) : new RunCursor(run);
  }

  /** Returns what stands for those of one partition's records that lie before an offset. */
  public static List<ConsumerRecord<byte[], byte[]>> before(
      long offset, List<ConsumerRecord<byte[], byte[]>> polled) {
    List<ConsumerRecord<byte[], byte[]>> earlier = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : polled) {
      RecordRun run = RecordRun.of(record);
      if (record.offset() < offset) {
        earlier.add(record);
      } else if (run != null && first(record) < offset) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        earlier.add(
            PollBatches.standIn(
                partition,
                offset - 1,
                0,
                new RecordRun(run.batch(), run.value(), run.records(), run.from(), offset)));
      }
    }
    return earlier;
  }

  /** Returns the offset of the first record that a polled one stands for. */
  public static long first(ConsumerRecord<byte[], byte[]> polled) {
    RecordCursor records = of(polled);
    records.next();
    return records.offset;
  }

  /** Returns how many records a header stands for, which is none unless it is a run. */
  public static int recordsIn(Header header) {
    return header instanceof RecordRun run ? run.records() : 0;
  }

  /** Moves to the next record. Returns false if there is none. */
  public abstract boolean next();

  abstract byte @Nullable [] key();

  abstract Headers headers();

  public final long offset() {
    return offset;
  }

  /** Returns a copy of the value's first bytes, or of all if it has no more. */
  public final byte @Nullable [] copyOfValue(int most) {
    return valueArray == null
        ? null
        : Arrays.copyOfRange(
            valueArray, valueStart, valueStart + Math.min(most, valueEnd - valueStart));
  }

  /** An ordinary record. In a user's topology its key and value are no bytes, and are not read. */
  static final class Single extends RecordCursor {
    private final ConsumerRecord<?, ?> record;
    private boolean started;

    Single(ConsumerRecord<?, ?> record) {
      this.record = record;
      offset = record.offset();
      timestamp = record.timestamp();
      if (record.value() instanceof byte[] bytes) {
        valueArray = bytes;
        valueEnd = bytes.length;
      }
    }

    @Override
    public boolean next() {
      boolean first = !started;
      started = true;
      return first;
    }

    @Override
    byte @Nullable [] key() {
      return (byte[]) record.key();
    }

    @Override
    Headers headers() {
      return record.headers();
    }
  }
}
