package dev.credence.internal.group;

import dev.credence.internal.reading.RecordCursor;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;

/**
 * A consumer whose polls are bounded by their real size. Kafka's own limits count records and
 * compressed bytes, and a megabyte of zstd can hold a gigabyte of JSON.
 */
class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
  /**
   * A sum, or an event that cannot be summed, takes about this much of the heap, besides its texts.
   */
  static final int EVENT_BYTES = 150;

  /**
   * Copies keys and values until the poll is full. The consumer treats the exception that follows
   * as it would a bad record: it returns what it has, and the next poll starts with that record.
   */
  private static final class Meter implements Deserializer<byte[]>, ClusterResourceListener {
    final AtomicBoolean metadataArrived = new AtomicBoolean();
    final long mostBytes;
    long bytes;
    long eventsInRuns;
    int parts;
    Consumer<String> onRecord = _ -> {};

    Meter(long mostBytes) {
      this.mostBytes = mostBytes;
    }

    @Override
    public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
      // The first record's key and value always pass, however large they are.
      if (++parts > 2 && bytes + EVENT_BYTES * eventsInRuns > mostBytes) {
        throw new SerializationException("the poll is full");
      }
      bytes += data.remaining();
      for (Header header : headers.toArray()) {
        bytes += header.value() == null ? 0 : header.value().length;
        eventsInRuns += RecordCursor.recordsIn(header);
      }
      onRecord.accept(topic);
      return Utils.toArray(data);
    }

    @Override
    public byte[] deserialize(String topic, byte[] data) {
      return data;
    }

    @Override
    public void onUpdate(ClusterResource cluster) {
      metadataArrived.set(true);
    }
  }

  private final Meter meter;

  BoundedConsumer(Map<String, Object> config, long mostBytes) {
    this(config, new Meter(mostBytes));
  }

  private BoundedConsumer(Map<String, Object> config, Meter meter) {
    super(config, meter, meter);
    this.meter = meter;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    meter.bytes = 0;
    meter.eventsInRuns = 0;
    meter.parts = 0;
    return super.poll(timeout);
  }

  /** Makes these topics' records come in runs, for a caller that knows {@link RecordCursor}. */
  final void readInRuns(Set<String> topics) {
    RunShortcut shortcut = new RunShortcut(this);
    meter.onRecord =
        topic -> {
          if (topics.contains(topic)) {
            shortcut.take();
          }
        };
  }

  /** Returns the size of the last poll. */
  final long polledBytes() {
    return meter.bytes;
  }

  /** Returns true if the consumer has looked its topics up since the last call. */
  final boolean takeMetadataArrived() {
    return meter.metadataArrived.getAndSet(false);
  }
}
