package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/**
 * A steady mix of keyless observations, trials with rewards, and requests, which knows what it
 * sent.
 */
final class Load implements AutoCloseable {
  private static final Duration LONGEST = Duration.ofMinutes(30);
  private static final int EVENTS_IN_A_ROUND = 100;
  private static final int LAST_TRIALS = 1_000_000_000;

  private final Bed bed;
  private final Map<String, Counts> sent = new HashMap<>();
  private final List<String> requests = new ArrayList<>();
  private final RandomGenerator random = new SplittableRandom(1);
  private final Thread thread = new Thread(this::run);
  private volatile boolean stopped;

  private int rounds;

  Load(Bed bed) {
    this(bed, 0);
  }

  /** Starts with a backlog of about this many events, and then goes on steadily. */
  Load(Bed bed, int backlog) {
    this.bed = bed;
    while (rounds < backlog / EVENTS_IN_A_ROUND) {
      sendEvents();
    }
    bed.producer.flush();
    thread.start();
  }

  private void run() {
    long deadline = System.nanoTime() + LONGEST.toNanos();
    while (!stopped && System.nanoTime() < deadline) {
      sendEvents();
      requests.add("r" + rounds);
      send(
          Topic.REQUESTS,
          Request.of("k" + rounds % 10).withId("r" + rounds).withArms(List.of("a0", "a1")));
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  private void sendEvents() {
    rounds++;
    for (int i = 0; i < EVENTS_IN_A_ROUND; i++) {
      boolean success = random.nextInt(4) == 0;
      boolean attributed = i % 10 == 0;
      Observation seen =
          Observation.of("k" + random.nextInt(10), success && !attributed)
              .withArm("a" + random.nextInt(2));
      sent.merge(
          Snapshot.recordKey(seen.key(), seen.arm()), new Counts(success ? 1 : 0, 1), Counts::plus);
      send(Topic.OBSERVATIONS, attributed ? seen.withTrialId(rounds + "-" + i) : seen);
      if (attributed && success) {
        send(Topic.REWARDS, Reward.of(rounds + "-" + i));
      }
    }
  }

  private void send(Topic topic, Event event) {
    bed.sendRaw(bed.topic(topic), random.nextInt(partitions(topic)), JsonOutput.encode(event));
  }

  private int partitions(Topic topic) {
    return bed.producer.partitionsFor(bed.topic(topic)).size();
  }

  /**
   * Ends every partition with a count for each arm that dwarfs the load. The counts can then be
   * right only once all else has been read, so an event that is read again cannot slip in after the
   * check.
   */
  private void sendLastCounts() {
    for (int partition = 0; partition < partitions(Topic.OBSERVATIONS); partition++) {
      for (String recordKey : List.copyOf(sent.keySet())) {
        Forget names = Forget.ofRecordKey(recordKey);
        bed.sendRaw(
            bed.topic(Topic.OBSERVATIONS),
            partition,
            JsonOutput.encode(
                new Observation(names.key(), names.arm(), 0, LAST_TRIALS, null, null)));
        sent.merge(recordKey, new Counts(0, LAST_TRIALS), Counts::plus);
      }
    }
  }

  /** Stops, and adds what the test has sent by itself. */
  void expectAlso(String recordKey, Counts counts) throws InterruptedException {
    close();
    sent.merge(recordKey, counts, Counts::plus);
  }

  /** Stops, and checks that every event counted once and every request has one decision. */
  void verify() throws InterruptedException {
    close();
    sendLastCounts();
    Bed.eventually(
        () -> assertThat(bed.unwritten).as("records that the test could not write").hasValue(0));
    bed.awaitCounts(sent);
    Bed.eventually(() ->
        assertThat(bed.records(Topic.DECISIONS)).hasSizeGreaterThanOrEqualTo(requests.size()));
    assertThat(
            bed.read(Topic.DECISIONS, Decision.class).stream().map(Decision::id).sorted().toList())
        .isEqualTo(requests.stream().sorted().toList());
    assertThat(bed.records(Topic.REJECTS)).isEmpty();
  }

  @Override
  public void close() throws InterruptedException {
    stopped = true;
    thread.join();
  }
}
