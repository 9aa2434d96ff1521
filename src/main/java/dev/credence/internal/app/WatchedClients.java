package dev.credence.internal.app;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Tells whether Streams' last transactions committed. When one fails during a close, Streams 4.4
 * still commits its writes to the local stores, and the next start would count those events twice.
 */
final class WatchedClients extends DefaultKafkaClientSupplier {
  private final AtomicInteger unfinished = new AtomicInteger();

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
      @Override
      public void beginTransaction() {
        unfinished.incrementAndGet();
        super.beginTransaction();
      }

      @Override
      public void commitTransaction() {
        super.commitTransaction();
        unfinished.decrementAndGet();
      }
    };
  }

  /**
   * Returns true if every transaction that began has committed. One that was aborted long ago makes
   * this false too, which only costs a rebuild of the stores.
   */
  boolean allCommitted() {
    return unfinished.get() == 0;
  }
}
