package dev.credence.bench;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** The limit: it only reads, with a thread for each core, and neither copies nor parses. */
public final class BareConsumer {
  private BareConsumer() {}

  public static void main(String[] args) {
    AtomicLong left = new AtomicLong(Long.parseLong(args[1]));
    IntStream.range(0, PeerParts.cores()).parallel().forEach(thread -> read(args[0], thread, left));
    StartClock.print("ended");
  }

  private static void read(String servers, int thread, AtomicLong left) {
    try (KafkaConsumer<ByteBuffer, ByteBuffer> consumer =
        new KafkaConsumer<>(
            PeerParts.consumer(servers),
            new ByteBufferDeserializer(),
            new ByteBufferDeserializer())) {
      consumer.assign(
          IntStream.range(0, Stage.PARTITIONS)
              .filter(p -> p % PeerParts.cores() == thread)
              .mapToObj(p -> new TopicPartition(Workload.TOPIC, p))
              .toList());
      consumer.seekToBeginning(List.of());
      while (left.get() > 0) {
        left.addAndGet(-consumer.poll(Duration.ofMillis(10)).count());
      }
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
