package dev.credence.internal.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.jspecify.annotations.Nullable;

class BatchRunsTest {
  private static final TopicPartition INPUT = new TopicPartition("events", 0);

  private record Seen(
      long offset,
      long timestamp,
      @Nullable ByteBuffer key,
      @Nullable ByteBuffer value,
      List<Header> headers) {}

  private static byte @Nullable [] part(Random random) {
    int kind = random.nextInt(200);
    byte[] bytes =
        new byte[kind == 0 ? random.nextInt(70_000) : kind < 20 ? 0 : random.nextInt(300)];
    random.nextBytes(bytes);
    return kind > 170 ? null : bytes;
  }

  /** Its offsets have gaps, as after compaction, and its timestamps go back and forth. */
  private static DefaultRecordBatch batch(Random random, int records) {
    long offset = random.nextLong(1L << 40);
    TimestampType stamp =
        random.nextBoolean() ? TimestampType.CREATE_TIME : TimestampType.LOG_APPEND_TIME;
    CompressionType codec = CompressionType.forId(random.nextInt(CompressionType.values().length));
    try (MemoryRecordsBuilder builder =
        MemoryRecords.builder(
            ByteBuffer.allocate(1024),
            RecordBatch.MAGIC_VALUE_V2,
            Compression.of(codec).build(),
            stamp,
            offset,
            77)) {
      for (int i = 0; i < records; i++) {
        offset += random.nextInt(9) == 0 ? random.nextInt(1, 50_000) : 1;
        Header[] headers =
            Stream.generate(() -> new RecordHeader("h", part(random)))
                .limit(random.nextInt(3))
                .toArray(Header[]::new);
        builder.appendWithOffset(
            offset,
            random.nextLong(1L << random.nextInt(50)) - 1,
            part(random),
            part(random),
            headers);
      }
      return (DefaultRecordBatch) builder.build().firstBatch();
    }
  }

  private static List<ConsumerRecord<byte[], byte[]>> polled(
      DefaultRecordBatch batch, InputStream bytes, long from) {
    List<ConsumerRecord<byte[], byte[]>> polled = new ArrayList<>();
    try (BatchRuns runs = new BatchRuns(batch, bytes, from, () -> {})) {
      runs.forEachRemaining(
          run -> polled.add(PollBatches.standIn(INPUT, run.offset(), 0, run.headers()[0])));
    }
    // The consumer drops the records that lie before its position.
    polled.removeIf(run -> run.offset() < from);
    return polled;
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }

  private static List<Seen> read(List<ConsumerRecord<byte[], byte[]>> polled) {
    List<Seen> all = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> run : polled) {
      for (RecordCursor record = RecordCursor.of(run); record.next(); ) {
        all.add(
            new Seen(
                record.offset,
                record.timestamp,
                wrap(record.key()),
                wrap(record.copyOfValue(Integer.MAX_VALUE)),
                List.of(record.headers().toArray())));
      }
    }
    return all;
  }

  @Property(tries = 150, seed = "1")
  void runsHoldTheRecordsThatKafkaReads(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    DefaultRecordBatch batch = batch(random, random.nextInt(1, 400));
    List<Seen> all = new ArrayList<>();
    for (Record record : batch) {
      all.add(
          new Seen(
              record.offset(),
              record.timestamp(),
              record.key(),
              record.value(),
              List.of(record.headers())));
    }
    List<Seen> wanted = all.subList(random.nextInt(all.size()), all.size());
    try (InputStream bytes = batch.recordInputStream(BufferSupplier.NO_CACHING)) {
      List<ConsumerRecord<byte[], byte[]>> polled = polled(batch, bytes, wanted.getFirst().offset);
      assertThat(read(polled)).isEqualTo(wanted);
      assertThat(RecordCursor.first(polled.getFirst())).isEqualTo(wanted.getFirst().offset);
      // The consumer's position follows from these.
      assertThat(polled).allMatch(run -> run.offset() == read(List.of(run)).getLast().offset);
      int cut = random.nextInt(wanted.size());
      assertThat(read(RecordCursor.before(wanted.get(cut).offset, polled)))
          .isEqualTo(wanted.subList(0, cut));
    }
  }

  @Example
  void aBatchThatIsCutShortFailsAsItWouldInKafka() throws IOException {
    DefaultRecordBatch batch = batch(new Random(1), 20);
    try (InputStream bytes = batch.recordInputStream(BufferSupplier.NO_CACHING)) {
      byte[] whole = bytes.readAllBytes();
      InputStream cut = new ByteArrayInputStream(Arrays.copyOf(whole, whole.length - 1));
      assertThatThrownBy(() -> polled(batch, cut, 0))
          .isInstanceOf(KafkaException.class)
          .hasMessage("the batch at offset " + batch.baseOffset() + " is cut short");
    }
  }
}
