package dev.credence.internal.group;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.client.Futures;
import dev.credence.internal.reading.RecordCursor;
import dev.credence.service.Brokers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunShortcutIT {
  private final TopicPartition partition = new TopicPartition("runs-" + UUID.randomUUID(), 0);
  private final Random random = new Random(1);

  /** Writes transactions of all sizes and aborts some. Returns the committed values by offset. */
  private NavigableMap<Long, String> write(String codec) {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", Brokers.shared()))) {
      Futures.await(
          admin.createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1))).all(),
          "create");
    }
    NavigableMap<Long, String> committed = new TreeMap<>();
    try (Producer<String, String> producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                Brokers.shared(),
                "transactional.id",
                partition.topic(),
                "compression.type",
                codec,
                "batch.size",
                200_000,
                "linger.ms",
                1000),
            new StringSerializer(),
            new StringSerializer())) {
      producer.initTransactions();
      for (int transaction = 0; transaction < 12; transaction++) {
        producer.beginTransaction();
        List<String> values = new ArrayList<>();
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        for (int i = 1 << transaction; i > 0; i--) {
          values.add(random.nextLong() + "x".repeat(random.nextInt(i % 500 == 0 ? 50_000 : 200)));
          sent.add(
              producer.send(
                  new ProducerRecord<>(
                      partition.topic(), i % 3 == 0 ? "k" : null, values.getLast())));
        }
        producer.flush();
        if (transaction % 3 == 1) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
          for (int i = 0; i < sent.size(); i++) {
            committed.put(Futures.await(sent.get(i), "send").offset(), values.get(i));
          }
        }
      }
    }
    return committed;
  }

  @ParameterizedTest
  @Timeout(120)
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void runsHoldEachCommittedRecordOnceWhereverThePositionIs(String codec) {
    NavigableMap<Long, String> committed = write(codec);
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            Brokers.shared(),
            "isolation.level",
            "read_committed",
            "fetch.max.wait.ms",
            20);
    // Polls this small end in the middle of batches.
    try (BoundedConsumer consumer = new BoundedConsumer(config, 40_000)) {
      consumer.readInRuns(Set.of(partition.topic()));
      consumer.assign(List.of(partition));
      for (long from : List.of(0L, 40L, random.nextLong(1000), random.nextLong(2100, 3000))) {
        consumer.seek(partition, from);
        List<Map.Entry<Long, String>> read = new ArrayList<>();
        int polled = 0;
        while (consumer.position(partition) <= committed.lastKey()) {
          for (ConsumerRecord<byte[], byte[]> run : consumer.poll(Duration.ofMillis(50))) {
            polled++;
            for (RecordCursor record = RecordCursor.of(run); record.next(); ) {
              read.add(
                  Map.entry(
                      record.offset(), new String(record.copyOfValue(Integer.MAX_VALUE), UTF_8)));
            }
          }
          assertThat(committed.subMap(from, consumer.position(partition))).hasSize(read.size());
          assertThat(consumer.polledBytes()).isLessThan(200_000);
          consumer.pause(List.of(partition));
          assertThat(consumer.poll(Duration.ZERO)).isEmpty();
          consumer.resume(List.of(partition));
        }
        assertThat(read).containsExactlyElementsOf(committed.tailMap(from).entrySet());
        assertThat(polled).isLessThan(read.size() / 10);
      }
    }
  }

  @Test
  @Timeout(120)
  void aPollOfSmallEventsStopsAtWhatTheyWillTakeOfTheHeap() {
    int left = write("lz4").size();
    try (BoundedConsumer consumer =
        new BoundedConsumer(
            Map.of("bootstrap.servers", Brokers.shared(), "isolation.level", "read_committed"),
            100_000)) {
      consumer.readInRuns(Set.of(partition.topic()));
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      while (left > 0) {
        List<Integer> runs =
            consumer.poll(Duration.ofMillis(100)).records(partition).stream()
                .map(RunShortcutIT::recordsIn)
                .toList();
        left -= runs.stream().mapToInt(Integer::intValue).sum();
        // The last run may pass the limit. Each event's value has over a hundred bytes, on average.
        assertThat(
                runs.stream().limit(Math.max(0, runs.size() - 1)).mapToInt(Integer::intValue).sum())
            .isLessThan(100_000 / (BoundedConsumer.EVENT_BYTES + 50));
      }
    }
  }

  private static int recordsIn(ConsumerRecord<byte[], byte[]> polled) {
    int count = 0;
    for (RecordCursor records = RecordCursor.of(polled); records.next(); ) {
      count++;
    }
    return count;
  }
}
