package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.config.Topic;
import dev.credence.format.JsonOutput;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.Event;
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

  private final Bed bed;
  private final Map<String, Counts> sent = new HashMap<>();
  private final List<String> requests = new ArrayList<>();
  private final RandomGenerator random = new SplittableRandom(1);
  private final Thread thread = new Thread(this::run);
  private volatile boolean stopped;

  Load(Bed bed) {
    this.bed = bed;
    thread.start();
  }

  private void run() {
    long deadline = System.nanoTime() + LONGEST.toNanos();
    for (int round = 0; !stopped && System.nanoTime() < deadline; round++) {
      for (int i = 0; i < 100; i++) {
        boolean success = random.nextInt(4) == 0;
        boolean attributed = i % 10 == 0;
        Observation seen =
            Observation.of("k" + random.nextInt(10), success && !attributed)
                .withArm("a" + random.nextInt(2));
        sent.merge(
            Snapshot.recordKey(seen.key(), seen.arm()),
            new Counts(success ? 1 : 0, 1),
            Counts::plus);
        send(Topic.OBSERVATIONS, attributed ? seen.withTrialId(round + "-" + i) : seen);
        if (attributed && success) {
          send(Topic.REWARDS, Reward.of(round + "-" + i));
        }
      }
      requests.add("r" + round);
      send(
          Topic.REQUESTS,
          Request.of("k" + round % 10).withId("r" + round).withArms(List.of("a0", "a1")));
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  private void send(Topic topic, Event event) {
    int partitions = bed.producer.partitionsFor(bed.topic(topic)).size();
    bed.sendRaw(bed.topic(topic), random.nextInt(partitions), JsonOutput.encode(event));
  }

  /** Stops, and checks that every event counted once and every request has one decision. */
  void verify() throws InterruptedException {
    close();
    bed.awaitCounts(sent);
    Bed.eventually(
        () ->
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
