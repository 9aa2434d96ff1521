package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Offsets;
import dev.credence.internal.client.Tail;
import dev.credence.internal.cluster.TopicPlan;
import dev.credence.internal.settings.Configuration;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Times a contender from its first poll to its last committed snapshot. Only offsets are watched
 * while it runs, since reading the snapshots would take CPU from it; they are checked afterwards.
 */
final class Race {
  private static final long QUIET_MILLIS = 3000;
  private static final long PATIENCE_MILLIS = Duration.ofMinutes(20).toMillis();
  private static final Pattern HEAD =
      Pattern.compile(
          "\"time\":\"(?<time>[^\"]+).*?\"successes\":(?<successes>\\d+),\"trials\":(?<trials>\\d+)");

  /** Each of this many of the busiest keys changes at least every second or so. */
  private static final int BUSY_KEYS = 1000;

  /** The stalest is the longest that a busy key went without a snapshot. */
  record Result(long events, double seconds, long cpuNanos, long snapshots, long stalestMillis) {
    long eventsPerSecond() {
      return Math.round(events / seconds);
    }

    @Override
    public String toString() {
      return "%,11d events/s, %,6d ns of CPU an event, %,10d snapshots, the stalest %5.1f s old"
          .formatted(eventsPerSecond(), cpuNanos / events, snapshots, stalestMillis / 1000.0);
    }
  }

  /** Looks at a contender that has finished and is still running. */
  interface Inspection {
    void inspect(String name, Jvm jvm) throws Exception;
  }

  private final Stage stage;
  private final Workload.Truth truth;
  private final String settings;
  private int runs;

  Race(Stage stage, Workload.Truth truth, String settings) {
    this.stage = stage;
    this.truth = truth;
    this.settings = settings;
  }

  Result run(Contender contender) throws Exception {
    return run(contender, "4g", (name, jvm) -> {});
  }

  Result run(Contender contender, String heap, Inspection afterwards) throws Exception {
    String name = "run" + runs++;
    String output = name + ".snapshots";
    Map<String, String> config =
        new HashMap<>(
            TopicPlan.topics(Configuration.defaults()).stream()
                .filter(need -> need.topic().endsWith(".snapshots"))
                .findFirst()
                .orElseThrow()
                .config());
    // Compaction would remove snapshots before they are counted, and make their keys look stale.
    config.put("min.compaction.lag.ms", String.valueOf(PATIENCE_MILLIS));
    stage.createTopic(output, config);
    String shape = settings.contains("trialId") ? "clicks" : "counts";
    try (Jvm jvm =
        switch (contender) {
          case CREDENCE, CREDENCE_ASKED, CREDENCE_NO_WAIT ->
              stage.credence(
                  name,
                  heap,
                  settings
                      + (contender == Contender.CREDENCE_NO_WAIT ? "\n" + Asker.NO_WAIT : "")
                      + "\nkafka: {consumer.metric.reporters: "
                      + StartClock.class.getName()
                      + "}");
          case LIBRARY -> Jvm.peer(stage.folder, heap, LibraryHost.class, stage.servers, name);
          case FLINK_PLAIN, FLINK_SUMMING ->
              Jvm.peer(
                  stage.folder,
                  heap,
                  FlinkPeer.class,
                  stage.servers,
                  name,
                  shape,
                  String.valueOf(contender == Contender.FLINK_SUMMING));
          case STREAMS_DSL ->
              Jvm.peer(stage.folder, heap, DslPeer.class, stage.servers, name, shape);
          case LIMIT ->
              Jvm.peer(
                  stage.folder,
                  heap,
                  BareConsumer.class,
                  stage.servers,
                  String.valueOf(truth.events()));
        }) {
      Moment start = Moment.of(jvm.awaitPrinted(StartClock.PRINTED));
      Snapshots snapshots = new Snapshots(start.millis);
      Moment end;
      try (Asker asker =
          contender == Contender.CREDENCE_ASKED || contender == Contender.CREDENCE_NO_WAIT
              ? new Asker(stage, name)
              : null) {
        end =
            contender == Contender.LIMIT
                ? Moment.of(jvm.awaitPrinted(StartClock.PRINTED.replace("started", "ended")))
                : awaitLastSnapshot(jvm, output, snapshots);
      }
      afterwards.inspect(name, jvm);
      return new Result(
          truth.events(),
          (end.millis - start.millis) / 1000.0,
          end.cpuNanos - start.cpuNanos,
          snapshots.count,
          snapshots.stalestMillis);
    } finally {
      stage.deleteTopics(name);
      Thread.sleep(2000);
    }
  }

  /** Finds a snapshot's time, successes and trials, as the groups with those names. */
  static MatchResult headOf(byte[] snapshot) {
    return HEAD.matcher(new String(snapshot, 0, 200, UTF_8)).results().findFirst().orElseThrow();
  }

  private record Moment(long millis, long cpuNanos) {
    static Moment of(MatchResult printed) {
      return new Moment(Long.parseLong(printed.group(1)), Long.parseLong(printed.group(2)));
    }
  }

  /** What a contender's snapshots have said so far. */
  private final class Snapshots {
    final long[] successes = new long[truth.trials().length];
    final long[] trials = new long[successes.length];
    final long[] publishedAt = new long[BUSY_KEYS];
    long count;
    long stalestMillis;

    Snapshots(long start) {
      Arrays.fill(publishedAt, start);
    }

    void add(ConsumerRecord<byte[], byte[]> record) {
      int key = Integer.parseInt(new String(record.key(), UTF_8).substring(1));
      MatchResult head = headOf(record.value());
      successes[key] = Long.parseLong(head.group("successes"));
      trials[key] = Long.parseLong(head.group("trials"));
      count++;
      if (key < BUSY_KEYS) {
        long time = Instant.parse(head.group("time")).toEpochMilli();
        stalestMillis = Math.max(stalestMillis, time - publishedAt[key]);
        publishedAt[key] = time;
      }
    }

    boolean areRight() {
      return Arrays.equals(trials, truth.trials()) && Arrays.equals(successes, truth.successes());
    }
  }

  private Moment awaitLastSnapshot(Jvm jvm, String output, Snapshots snapshots) throws Exception {
    Offsets offsets = new Offsets(stage.admin, output);
    Set<TopicPartition> partitions = offsets.partitions(List.of(output));
    long began = System.currentTimeMillis();
    Moment lastCommit = new Moment(began, 0);
    Map<TopicPartition, Long> ends = Map.of();
    try (Tail tail = new Tail(stage.clients, output)) {
      while (jvm.process.isAlive() && System.currentTimeMillis() - began < PATIENCE_MILLIS) {
        Map<TopicPartition, Long> now = offsets.ends(partitions, IsolationLevel.READ_COMMITTED);
        if (!now.equals(ends)) {
          ends = now;
          lastCommit = new Moment(System.currentTimeMillis(), jvm.cpuNanos());
        } else if (System.currentTimeMillis() - lastCommit.millis > QUIET_MILLIS
            && now.equals(offsets.ends(partitions, IsolationLevel.READ_UNCOMMITTED))) {
          tail.readAll(snapshots::add);
          // Snapshots that came while these were being read have a later commit, still to be seen.
          if (snapshots.areRight()
              && ends.equals(offsets.ends(partitions, IsolationLevel.READ_COMMITTED))) {
            return lastCommit;
          }
        }
        Thread.sleep(50);
      }
    }
    throw jvm.failure("did not reach the right counts");
  }
}
