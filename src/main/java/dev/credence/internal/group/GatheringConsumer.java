package dev.credence.internal.group;

import dev.credence.internal.reading.PollBatches;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;

/**
 * A consumer that reads in small polls, and gives Streams many of them at once through {@link
 * PollBatches}.
 */
abstract class GatheringConsumer extends BoundedConsumer {
  /** Input is gathered for this long before Streams gets a turn. */
  private static final long GATHERING_NANOS = Duration.ofMillis(50).toNanos();

  /**
   * The time grows to this while a backlog lasts, since more events are then summed into each
   * delta.
   */
  private static final long LONGEST_GATHERING_NANOS = Duration.ofMillis(200).toNanos();

  private static final long STALE_NANOS = Duration.ofMillis(10).toNanos();

  final PollBatches batches;
  private final long mostBytes;
  private final SchemaGate schemas;
  private long gatheredAt = System.nanoTime();
  private long gatheringNanos = GATHERING_NANOS;
  private long gatheredBytes;

  /** The partitions that this consumer has paused for the present poll, and Streams has not. */
  private final Set<TopicPartition> pausedHere = new HashSet<>();

  GatheringConsumer(
      Map<String, Object> config, long mostBytes, SchemaGate schemas, PollBatches batches) {
    super(config, mostBytes);
    this.mostBytes = mostBytes;
    this.schemas = schemas;
    this.batches = batches;
    // A user's interceptor must be shown each record.
    if (!hasInterceptors(config)) {
      readInRuns(batches.inputs());
    }
  }

  private static boolean hasInterceptors(Map<String, Object> config) {
    String name = ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG;
    return ConfigDef.parseType(name, config.get(name), ConfigDef.Type.LIST)
            instanceof List<?> classes
        && !classes.isEmpty();
  }

  /**
   * Adds the records of one {@link #pollReadable} to the batches. Returns false if there were none,
   * or if Streams must have its turn before any more are read.
   */
  abstract boolean gatherOnce(Duration timeout);

  /** Polls until nothing is waiting, or enough has been gathered. */
  final ConsumerRecords<byte[], byte[]> gather(Duration timeout) {
    try {
      pollUntilDone(timeout);
      gatheringNanos =
          isInputWaiting()
              ? Math.min(LONGEST_GATHERING_NANOS, gatheringNanos + GATHERING_NANOS / 2)
              : GATHERING_NANOS;
      gatheredAt = System.nanoTime();
      return batches.take(this::hasMore);
    } catch (RuntimeException e) {
      // Streams goes on after some of these, and must not pass over what it never got.
      rewind();
      throw e;
    }
  }

  private void pollUntilDone(Duration timeout) {
    long away = System.nanoTime() - gatheredAt;
    gatheredBytes = 0;
    boolean goesOn = pollAndWeigh(timeout);
    long deadline = System.nanoTime() + gatheringNanos;
    goesOn = goesOn && gatherWhatWaits(deadline);
    // The first response answers a fetch from before Streams took its turn, which may have held a
    // whole commit. Without a fresh one, all that came since would wait for the commit after next.
    if (goesOn
        && away > STALE_NANOS
        && pollAndWeigh(Duration.ofNanos(Math.clamp(deadline - System.nanoTime(), 0, away / 4)))) {
      gatherWhatWaits(deadline);
    }
  }

  /** Returns true if it caught up in time, and there is room for more. */
  private boolean gatherWhatWaits(long deadline) {
    for (long left = deadline - System.nanoTime(); left > 0; left = deadline - System.nanoTime()) {
      if (!isInputWaiting()) {
        return true;
      }
      if (!pollAndWeigh(Duration.ofNanos(left))) {
        return false;
      }
    }
    return false;
  }

  /** Polls once. Returns true if another poll may follow, and the heap has room for it. */
  private boolean pollAndWeigh(Duration timeout) {
    boolean goesOn = gatherOnce(timeout);
    gatheredBytes += polledBytes();
    return goesOn && gatheredBytes + EVENT_BYTES * batches.held() <= mostBytes;
  }

  private boolean isInputWaiting() {
    return batches.anyInput(this::hasMore);
  }

  private boolean hasMore(TopicPartition partition) {
    return assignment().contains(partition) && currentLag(partition).orElse(0) > 0;
  }

  /**
   * Returns records whose schemas are known. Streams pauses and resumes partitions for reasons of
   * its own, so one that waits for a schema is paused for one poll at a time.
   */
  final ConsumerRecords<byte[], byte[]> pollReadable(Duration timeout) {
    schemas.held().stream()
        .filter(partition -> assignment().contains(partition) && !paused().contains(partition))
        .forEach(pausedHere::add);
    if (!pausedHere.isEmpty()) {
      pause(pausedHere);
    }
    try {
      return schemas.pass(super.poll(timeout), this::seek);
    } finally {
      resumeHeld();
    }
  }

  private void resumeHeld() {
    if (!pausedHere.isEmpty()) {
      resume(pausedHere);
      pausedHere.clear();
    }
  }

  /**
   * Undoes all that Streams does not know of, as it may be about to commit or to pause partitions.
   */
  final void rewind() {
    resumeHeld();
    batches.rewind((partition, offset) -> {
      if (assignment().contains(partition)) {
        seek(partition, offset);
      }
    });
  }
}
