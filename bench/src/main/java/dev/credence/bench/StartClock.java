package dev.credence.bench;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Prints when a contender's consumer first gets records, so that no contender's start-up is timed.
 */
public final class StartClock implements ConsumerInterceptor<Object, Object> {
  static final String PRINTED = "started at (\\d+) after (\\d+)\\s";

  private static final AtomicBoolean STARTED = new AtomicBoolean();

  public StartClock() {}

  @Override
  public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> records) {
    if (!records.isEmpty() && !STARTED.getAndSet(true)) {
      print("started");
    }
    return records;
  }

  static void print(String event) {
    System.out.println(
        event
            + " at "
            + System.currentTimeMillis()
            + " after "
            + ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos());
  }

  @Override
  public void configure(Map<String, ?> config) {}

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}
}
