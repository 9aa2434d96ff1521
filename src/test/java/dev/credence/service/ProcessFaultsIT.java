package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.broker.Ports;
import dev.credence.internal.client.Futures;
import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.settings.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Instances and brokers die, stall and lose their disks, under load. */
class ProcessFaultsIT {
  @Test
  void instancesJoinLeaveAndLoseTheirState(@TempDir Path folder) throws Exception {
    try (Bed bed =
            new Bed(
                folder,
                Brokers.shared(),
                "kafka: {session.timeout.ms: 6000, transaction.timeout.ms: 8000}");
        Load load = new Load(bed)) {
      Child first = bed.start("one");
      Child second = bed.start("two");
      Thread.sleep(2000);
      first.stop();
      Thread.sleep(2000);
      second.kill();
      PathUtils.deleteDirectory(folder.resolve("two"));
      bed.start("two");
      load.verify();
    }
  }

  /** Each instance answers its own shards' requests as it reads them, and shuffles the others. */
  @Test
  void requestsThatDoNotWaitAreAnsweredOnceAsShardsMove(@TempDir Path folder) throws Exception {
    try (Bed bed =
            new Bed(
                folder,
                Brokers.shared(),
                "requests: {wait: false}\nkafka: {session.timeout.ms: 6000, transaction.timeout.ms: 8000}");
        Load load = new Load(bed)) {
      Child first = bed.start("one");
      bed.start("two");
      Thread.sleep(3000);
      first.kill();
      load.verify();
    }
  }

  @Test
  @Tag("long")
  void theBrokerIsKilledAndRestarted(@TempDir Path folder) throws InterruptedException {
    int port = Ports.orAnyFree(0);
    try (Child broker = Brokers.separate(folder, "broker", port).awaitRunning();
        Bed bed = new Bed(folder, "127.0.0.1:" + port, "");
        Load load = new Load(bed)) {
      Api api = new Api(bed.start("one"));
      Thread.sleep(2000);
      broker.kill();
      assertThat(api.get("/health/ready").statusCode()).isEqualTo(503);
      try (Child again = Brokers.separate(folder, "broker", port).awaitRunning()) {
        load.verify();
      }
    }
  }

  /** With a short wait for the broker, the last commit fails and Streams finishes its close. */
  @Test
  @Tag("long")
  void theBrokerStopsFirstAndThenCredenceIsClosedAndRestarted(@TempDir Path folder)
      throws InterruptedException {
    int port = Ports.orAnyFree(0);
    try (Child broker = Brokers.separate(folder, "broker", port).awaitRunning();
        Bed bed = new Bed(folder, "127.0.0.1:" + port, "");
        Load load = new Load(bed)) {
      bed.configure("kafka: {producer.max.block.ms: 2000}");
      Child instance = bed.start("one");
      Bed.eventually(() -> assertThat(bed.records(Topic.SNAPSHOTS)).isNotEmpty());
      broker.kill();
      // Long enough for the keys that changed last to fall due, which opens a transaction.
      Thread.sleep(1500);
      instance.stop();
      assertThat(folder.resolve("one")).isDirectoryRecursivelyContaining("glob:**/in-doubt");
      try (Child again = Brokers.separate(folder, "broker", port).awaitRunning()) {
        bed.configure("");
        bed.start("one");
        load.verify();
      }
    }
  }

  @Test
  void aFaultThatCannotHealEndsTheProcessWithItsCause(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Child instance = bed.start("one");
      var _ =
          bed.producer.send(
              new ProducerRecord<>(InternalTopic.DELTAS.topic(bed.name + "-"), new byte[] {99, 0}));
      assertThat(instance.awaitExit(Duration.ofMinutes(1))).isOne();
      assertThat(instance.output()).contains("cannot go on", "format version 99");
    }
  }

  @Test
  @Tag("long")
  void aHundredKillsOverThreeInstances(@TempDir Path folder) throws InterruptedException {
    RandomGenerator random = new SplittableRandom(1);
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Load load = new Load(bed)) {
      Child[] instances = Stream.of("0", "1", "2").map(bed::start).toArray(Child[]::new);
      for (int kill = 0; kill < 100; kill++) {
        Thread.sleep(random.nextLong(500, 9000));
        int victim = random.nextInt(instances.length);
        assertThat(instances[victim].isAlive()).as(instances[victim].output()).isTrue();
        instances[victim].kill();
        instances[victim] = bed.launch(String.valueOf(victim));
      }
      load.verify();
    }
  }

  @Test
  @Tag("long")
  void anInstanceIsPausedPastTheTransactionTimeout(@TempDir Path folder) throws Exception {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Load load = new Load(bed)) {
      Child first = bed.start("one");
      Child second = bed.start("two");
      Thread.sleep(3000);
      first.signal("STOP");
      Thread.sleep(40_000);
      first.signal("CONT");
      Thread.sleep(5000);
      second.stop();
      load.verify();
    }
  }

  @Test
  @Tag("long")
  void oneOfThreeBrokersIsLost(@TempDir Path folder) throws InterruptedException {
    int[] ports = IntStream.generate(() -> Ports.orAnyFree(0)).distinct().limit(6).toArray();
    String cluster = Uuid.randomUuid().toString();
    IntFunction<Child> broker =
        node ->
            Brokers.separate(
                folder,
                "broker" + node,
                ports[node],
                "node.id=" + node,
                "cluster.id=" + cluster,
                "listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d"
                    .formatted(ports[node], ports[3 + node]),
                "controller.quorum.voters=0@127.0.0.1:%d,1@127.0.0.1:%d,2@127.0.0.1:%d"
                    .formatted(ports[3], ports[4], ports[5]),
                "offsets.topic.replication.factor=3",
                "transaction.state.log.replication.factor=3",
                "transaction.state.log.min.isr=2",
                "broker.session.timeout.ms=9000");
    try (Child a = broker.apply(0);
        Child b = broker.apply(1);
        Child c = broker.apply(2)) {
      Stream.of(a, b, c).forEach(Child::awaitRunning);
      try (Bed bed =
              new Bed(folder, "127.0.0.1:%d,127.0.0.1:%d".formatted(ports[0], ports[1]), "");
          Load load = new Load(bed)) {
        bed.start("one");
        Thread.sleep(5000);
        a.kill();
        Thread.sleep(20_000);
        load.verify();
      }
      // A first start during the outage must still make topics that survive the next one.
      try (Bed bed = new Bed(folder, "127.0.0.1:" + ports[1], "")) {
        String counts = InternalTopic.POSTERIORS.topic(bed.name + "-");
        assertThat(
                Futures.await(bed.admin.describeTopics(List.of(counts)).allTopicNames(), "describe")
                    .values())
            .flatExtracting(TopicDescription::partitions)
            .allSatisfy(partition -> assertThat(partition.replicas()).hasSize(3));

        // An input whose only replica is lost cannot be read, though the cluster still answers.
        String lonely = bed.name + "-lonely";
        Futures.await(
            bed.admin.createTopics(List.of(new NewTopic(lonely, Map.of(0, List.of(2))))).all(),
            "create");
        bed.configure("inputs: [{topic: NAME-lonely}]");
        Api api = new Api(bed.start("two"));
        c.kill();
        Bed.eventually(() ->
            assertThat(api.get("/health/ready").body())
                .contains("does not answer for every partition"));
      }
    }
  }
}
