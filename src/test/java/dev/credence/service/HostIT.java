package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.config.ModelBuilder;
import dev.credence.config.Settings;
import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Topic;
import dev.credence.kafka.CredenceSerdes;
import dev.credence.message.Counts;
import dev.credence.message.Event;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import dev.credence.message.Ranking;
import dev.credence.message.Reject;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import dev.credence.streams.Credence;
import dev.credence.streams.Posteriors;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Credence inside a user's own Streams application, on a real broker. */
class HostIT {
  /**
   * Runs the application until it is killed. The arguments are the name, the cluster and a folder.
   */
  public static void main(String[] args) throws InterruptedException {
    StreamsBuilder builder = new StreamsBuilder();
    addCredence(builder, Settings.builder().name(args[0]).partitions(2).build());
    try (KafkaStreams streams =
        new KafkaStreams(builder.build(), config(args[0], args[1], Path.of(args[2])))) {
      streams.setStateListener((state, before) ->
          System.out.println("The host is " + state.name().toLowerCase(Locale.ROOT)));
      streams.start();
      Thread.currentThread().join();
    }
  }

  private static Credence addCredence(StreamsBuilder builder, Settings settings) {
    KStream<String, Event> events =
        read(builder, settings.name() + ".observations", CredenceSerdes.observations())
            .merge(read(builder, settings.name() + ".rewards", CredenceSerdes.rewards()))
            .merge(read(builder, settings.name() + ".requests", CredenceSerdes.requests()));
    Credence credence = Credence.addTo(builder, settings, events);
    credence.writeToTopics();
    return credence;
  }

  private static <E extends Event> KStream<String, Event> read(
      StreamsBuilder builder, String topic, Serde<E> serde) {
    return builder.stream(topic, Consumed.with(Serdes.String(), serde)).mapValues(event -> event);
  }

  private static StreamsConfig config(String name, String servers, Path folder) {
    return new StreamsConfig(
        Map.of(
            "application.id",
            "host-" + name,
            "bootstrap.servers",
            servers,
            "processing.guarantee",
            "exactly_once_v2",
            "state.dir",
            folder.toString(),
            // A restart then need not wait for the session of the process that was killed.
            "group.instance.id",
            "only"));
  }

  @Test
  void killsUnderLoadNeitherLoseNorRepeatAnything(@TempDir Path folder)
      throws InterruptedException {
    try (Bed bed = new Bed(folder, Brokers.shared(), "");
        Load load = new Load(bed)) {
      List<String> arguments = List.of(bed.name, bed.servers, "host");
      for (int kill = 0; kill < 3; kill++) {
        int published = bed.records(Topic.SNAPSHOTS).size();
        try (Child host = Child.java(folder, HostIT.class.getName(), arguments).awaitRunning()) {
          Bed.eventually(
              () -> assertThat(bed.records(Topic.SNAPSHOTS)).hasSizeGreaterThan(published));
          Thread.sleep(370L * kill);
        }
      }
      try (Child host = Child.java(folder, HostIT.class.getName(), arguments)) {
        load.verify();
      }
    }
  }

  @Test
  void itLearnsItsPriorAcrossPartitions(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      StreamsBuilder builder = new StreamsBuilder();
      addCredence(
          builder,
          Settings.builder()
              .name(bed.name)
              .partitions(2)
              .model("*", ModelBuilder::learnedPrior)
              .build());
      try (KafkaStreams streams =
          new KafkaStreams(
              builder.build(), config(bed.name, bed.servers, folder.resolve("host")))) {
        streams.start();
        bed.send(
            IntStream.range(0, 50)
                .mapToObj(line ->
                    Observation.counted("line" + line, line == 0 ? 0 : 10, line == 0 ? 2 : 1000))
                .toArray(Event[]::new));
        Bed.eventually(() ->
            assertThat(bed.read(Topic.SNAPSHOTS, Snapshot.class))
                .anyMatch(snapshot ->
                    snapshot.key().equals("line0") && snapshot.estimate().mean() < 0.012));
      }
    }
  }

  @Test
  void itAnswersQueriesAndExpiresTrialsWithNoInterceptor(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      StreamsBuilder builder = new StreamsBuilder();
      Credence credence =
          addCredence(
              builder,
              Settings.parse(
                  "name: " + bed.name + "\npartitions: 2\nattribution: {window: 1s, grace: 5s}"));
      try (KafkaStreams streams =
          new KafkaStreams(
              builder.build(), config(bed.name, bed.servers, folder.resolve("host")))) {
        streams.start();
        try (Producer<byte[], byte[]> aborting =
            bed.clients.producer(Map.of("transactional.id", bed.name))) {
          // Offsets that Streams never commits past, at the end of a partition that stays quiet.
          aborting.initTransactions();
          aborting.beginTransaction();
          IntStream.range(0, 3)
              .forEach(partition ->
                  Futures.await(
                      aborting.send(
                          new ProducerRecord<>(
                              bed.topic(Topic.OBSERVATIONS), partition, null, new byte[1])),
                      "send"));
          aborting.abortTransaction();
        }
        Instant now = Instant.now();
        bed.send(
            Observation.of("k", false).withTrialId("1").withTime(now),
            Reward.of("1").withTime(now),
            Reward.of("stray"));
        bed.awaitCounts(Map.of("k", new Counts(1, 1)));
        assertThat(credence.posteriors(streams).get("k").orElseThrow().snapshots())
            .extracting(Snapshot::successes)
            .containsExactly(1L);
        assertThat(
                credence
                    .posteriors(streams)
                    .history(HistoryQuery.of("k").withStep(Duration.ofDays(1))))
            .extracting(HistoryStep::successes)
            .containsExactly(1L);
        Posteriors posteriors = credence.posteriors(streams);
        assertThat(posteriors.ranking(posteriors.partitionOf("k"), "", Ranking.HIGHEST, 5))
            .extracting(Snapshot::key)
            .containsExactly("k");
        Bed.eventually(() ->
            assertThat(bed.read(Topic.REJECTS, Reject.class))
                .extracting(Reject::reason)
                .containsExactly("unmatched-reward"));
      }
    }
  }
}
