package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.cli.Main;
import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Tail;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Event;
import dev.credence.message.Limits;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Weights;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The inputs are as awkward as Kafka and the limits allow. */
class InputFaultsIT {
  @Test
  void partitionsAreAddedToAnInput(@TempDir Path folder) throws InterruptedException {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Load load = new Load(bed)) {
      bed.start("one");
      Futures.await(
          bed.admin
              .createPartitions(Map.of(bed.topic(Topic.OBSERVATIONS), NewPartitions.increaseTo(7)))
              .all(),
          "add partitions");
      Thread.sleep(4000);
      load.verify();
    }
  }

  @Test
  void abortedTransactionsAndTruncationNeitherCountNorHoldADecisionUp(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Producer<byte[], byte[]> producer =
            bed.clients.producer(Map.of("transactional.id", bed.name))) {
      String topic = bed.topic(Topic.OBSERVATIONS);
      byte[] value = JsonOutput.encode(Observation.of("k", true).withArm("a"));
      bed.sendRaw(topic, 2, value);
      bed.producer.flush();
      Futures.await(
          bed.admin
              .deleteRecords(Map.of(new TopicPartition(topic, 2), RecordsToDelete.beforeOffset(1)))
              .all(),
          "truncate");
      bed.start("one");
      producer.initTransactions();
      for (int i = 0; i < 10; i++) {
        producer.beginTransaction();
        // One record key on two partitions, as two kinds of partitioner would place it.
        Futures.await(
            producer.send(new ProducerRecord<>(topic, i / 2 % 2, "k".getBytes(UTF_8), value)),
            "send");
        if (i % 2 == 0) {
          producer.commitTransaction();
        } else {
          producer.abortTransaction();
        }
      }
      bed.send(Request.of("k"));
      bed.awaitCounts(Map.of("k|a", new Counts(5, 5)));
      Bed.eventually(() -> assertThat(bed.records(Topic.DECISIONS)).hasSize(1));
    }
  }

  @Test
  void aDecisionWaitsBrieflyForAnOpenTransaction(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Producer<byte[], byte[]> producer =
            bed.clients.producer(
                Map.of("transactional.id", bed.name, "transaction.timeout.ms", 600_000))) {
      bed.start("one");
      producer.initTransactions();
      producer.beginTransaction();
      Futures.await(
          producer.send(
              new ProducerRecord<>(
                  bed.topic(Topic.OBSERVATIONS), JsonOutput.encode(Observation.of("k", true)))),
          "send");
      bed.send(Request.of("k").withArms(List.of("a")));
      Bed.eventually(() -> assertThat(bed.records(Topic.DECISIONS)).hasSize(1));
      assertThat(bed.records(Topic.SNAPSHOTS)).isEmpty();
      producer.commitTransaction();
      bed.awaitCounts(Map.of("k", new Counts(1, 1)));
    }
  }

  @Test
  void aCompactedInputCountsWhatIsLeftOfIt(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      String topic = bed.name + "-compacted";
      Futures.await(
          bed.admin
              .createTopics(
                  List.of(
                      new NewTopic(topic, 1, (short) 1)
                          .configs(
                              Map.of(
                                  "cleanup.policy",
                                  "compact",
                                  "segment.ms",
                                  "1",
                                  "min.cleanable.dirty.ratio",
                                  "0"))))
              .all(),
          "create");
      for (int i = 0; i < 21; i++) {
        Futures.await(
            bed.producer.send(
                new ProducerRecord<>(
                    topic,
                    (i < 20 ? "k" + i % 2 : "last").getBytes(UTF_8),
                    "true".getBytes(UTF_8))),
            "send");
      }
      Bed.eventually(() -> {
        List<Object> left = new ArrayList<>();
        try (Tail tail = new Tail(bed.clients, topic)) {
          tail.readAll(left::add);
        }
        assertThat(left).hasSize(3);
      });
      bed.configure("inputs: [{topic: NAME-compacted}]");
      bed.start("one");
      bed.awaitCounts(
          Map.of("k0", new Counts(1, 1), "k1", new Counts(1, 1), "last", new Counts(1, 1)));
    }
  }

  @Test
  void aHundredThousandBadRecordsEachGiveOneRejectAndHarmNoGoodOne(@TempDir Path folder) {
    RandomGenerator random = new SplittableRandom(1);
    byte[] good = JsonOutput.encode(Observation.of("k", true));
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      bed.start("one");
      for (int i = 0; i < 100_000; i++) {
        byte[] bad =
            Arrays.copyOf(good, i % 3 == 0 ? random.nextInt(good.length) : good.length + i % 3 - 1);
        if (i % 3 > 0) {
          bad[i % 3 == 1 ? random.nextInt(good.length) : good.length] =
              (byte) random.nextInt(0x80, 0x100);
        }
        byte[] huge =
            i % 20_000 == 7
                ? ("{\"outcome\":1,\"key\":\"" + "k".repeat(900_000) + "\"}").getBytes(UTF_8)
                : null;
        bed.sendRaw(bed.topic(Topic.OBSERVATIONS), i % 2, i % 1000 == 7 ? huge : bad);
        bed.sendRaw(bed.topic(Topic.OBSERVATIONS), i % 2, good);
      }
      bed.awaitCounts(Map.of("k", new Counts(100_000, 100_000)));
      Bed.eventually(() -> assertThat(bed.records(Topic.REJECTS).size()).isEqualTo(100_000));
      assertThat(
              bed.read(Topic.REJECTS, Reject.class).stream()
                  .map(reject -> reject.partition() + "@" + reject.offset())
                  .distinct()
                  .count())
          .isEqualTo(100_000);
    }
  }

  @Test
  void theLargestLegalKeyArmsGridAndHeadersFitTogether(@TempDir Path folder) {
    try (Bed bed =
        new Bed(
            folder,
            Brokers.shared(),
            "models: [{match: '*', grid: {from: 1e-7, to: 0.999, points: 10001, scale: log}}]")) {
      Child instance = bed.start("one");
      String key = "|".repeat(Limits.KEY_BYTES);
      List<String> arms =
          IntStream.range(1000, 2000).mapToObj(i -> i + "|".repeat(Limits.NAME_BYTES - 4)).toList();
      bed.send(
          arms.stream()
              .map(arm ->
                  Observation.counted(key, 1, Integer.parseInt(arm.substring(0, 4)) - 998L)
                      .withArm(arm))
              .toArray(Event[]::new));
      byte[] request =
          JsonOutput.encode(new Request(key, "i".repeat(Limits.NAME_BYTES), arms, null, true));
      Headers headers = new RecordHeaders().add("h", new byte[Limits.ATTACHED_BYTES - 9]);
      Futures.await(
          bed.producer.send(
              new ProducerRecord<>(bed.topic(Topic.REQUESTS), 0, (byte[]) null, request, headers)),
          "send");

      Bed.eventually(() ->
          assertThat(bed.records(Topic.DECISIONS))
              .extracting(ConsumerRecord::headers)
              .containsExactly(headers));
      Bed.eventually(() ->
          assertThat(bed.read(Topic.WEIGHTS, Weights.class))
              .anyMatch(weights -> weights.choices().size() == 1000));
      AtomicInteger snapshots = new AtomicInteger();
      try (Tail tail = new Tail(bed.clients, bed.topic(Topic.SNAPSHOTS))) {
        Bed.eventually(() -> {
          tail.readAll(record -> snapshots.incrementAndGet());
          assertThat(snapshots).hasValue(1000);
        });
      }
      assertThat(instance.output()).doesNotContain("failed");
    }
  }

  /** Stands for an interceptor that decrypts. */
  public static final class Reverse implements PollInterceptor {
    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
      for (ConsumerRecord<byte[], byte[]> record : records) {
        if (record.topic().endsWith(".observations")) {
          byte[] plain =
              new StringBuilder(new String(record.value(), UTF_8))
                  .reverse()
                  .toString()
                  .getBytes(UTF_8);
          System.arraycopy(plain, 0, record.value(), 0, plain.length);
        }
      }
      return records;
    }
  }

  @Test
  void aUsersInterceptorIsShownEachRecordOfABatch(@TempDir Path folder) {
    String settings =
        "kafka: {main.consumer.interceptor.classes: '%s'}".formatted(Reverse.class.getName());
    try (Bed bed = new Bed(folder, Brokers.shared(), settings)) {
      byte[] value = "}1:\"emoctuo\",1:\"yek\"{".getBytes(UTF_8);
      bed.clients.write(
          Collections.nCopies(
              500, new ProducerRecord<>(bed.topic(Topic.OBSERVATIONS), 0, (byte[]) null, value)));
      try (Child instance =
          Child.java(
              folder,
              Main.class.getName(),
              List.of(
                  "run",
                  "--http-port=0",
                  "--config=" + bed.name + ".yaml",
                  "--bootstrap-servers=" + bed.servers))) {
        instance.awaitRunning();
        bed.awaitCounts(Map.of("1", new Counts(500, 500)));
      }
    }
  }
}
