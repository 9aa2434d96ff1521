package dev.credence.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Only reads and parses, with a thread for each core. */
public final class BareConsumer {
  private BareConsumer() {}

  public static void main(String[] args) {
    AtomicLong left = new AtomicLong(Long.parseLong(args[1]));
    IntStream.range(0, PeerParts.cores()).parallel().forEach(thread -> read(args[0], thread, left));
    StartClock.print("ended");
  }

  private static void read(String servers, int thread, AtomicLong left) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            PeerParts.consumer(servers),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      consumer.assign(
          IntStream.range(0, Stage.PARTITIONS)
              .filter(p -> p % PeerParts.cores() == thread)
              .mapToObj(p -> new TopicPartition(Workload.TOPIC, p))
              .toList());
      consumer.seekToBeginning(List.of());
      while (left.get() > 0) {
        int parsed = 0;
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(10))) {
          PeerParts.Parsed event = PeerParts.parse(record.value());
          parsed += event.key() != null || event.id() != null ? 1 : 0;
        }
        left.addAndGet(-parsed);
      }
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
