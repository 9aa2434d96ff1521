package dev.credence.internal.pooling;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.ingest.PoolMessage;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.learning.Lesson;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Fits the pools whose names fall to one shard's partition. It keeps every shard's last lesson, and
 * sends each fit that differs from the one before to all the shards.
 */
final class PoolFitter {
  /** The shards send their lessons at about the same time, and one fit should have them all. */
  private static final long GATHERING_MILLIS = 400;

  private final Table table;
  private final int partition;
  private final int partitions;
  private final long window;
  private final Map<String, Long> due = new HashMap<>();
  private final Map<String, Long> restsUntil = new HashMap<>();

  PoolFitter(Table table, int partition, int partitions, long window) {
    this.table = table;
    this.partition = partition;
    this.partitions = partitions;
    this.window = window;
  }

  void accept(PoolMessage lesson, long now) {
    table.put(lessonKey(lesson.pool(), lesson.sender()), lesson.body());
    due.putIfAbsent(
        lesson.pool(),
        Math.max(now + GATHERING_MILLIS, restsUntil.getOrDefault(lesson.pool(), 0L)));
  }

  /**
   * A crash may have come between a lesson and its fit, so a pool that has lessons is fitted at the
   * start.
   */
  void resume(String name, long now) {
    if (IntStream.range(0, partitions)
        .anyMatch(sender -> table.get(lessonKey(name, sender)) != null)) {
      due.put(name, now);
    }
  }

  private static byte[] lessonKey(String name, int sender) {
    return Section.LESSONS.key(name, String.valueOf(sender));
  }

  long nextDue() {
    return due.isEmpty() ? Long.MAX_VALUE : Collections.min(due.values());
  }

  void fitDue(long now, BooleanSupplier budget, ShuffleBatch.Sink shards) {
    for (String name : List.copyOf(due.keySet())) {
      if (due.getOrDefault(name, now) <= now) {
        due.remove(name);
        fit(name, now, shards);
        if (!budget.getAsBoolean()) {
          return;
        }
      }
    }
  }

  private void fit(String name, long now, ShuffleBatch.Sink shards) {
    List<Lesson> lessons =
        IntStream.range(0, partitions)
            .mapToObj(sender -> table.get(lessonKey(name, sender)))
            .filter(Objects::nonNull)
            .map(Lesson::read)
            .toList();
    restsUntil.put(name, now + Pooling.restAfter(lessons.stream().mapToLong(Lesson::size).sum()));
    byte[] last = requireNonNullElse(table.get(Section.LESSONS.key(name)), Pool.EMPTY.toBytes());
    Pool fitted = Pool.fit(Pool.read(last).epoch(), lessons, window);
    if (!Arrays.equals(fitted.toBytes(), last)) {
      byte[] next = fitted.withEpoch(fitted.epoch() + 1).toBytes();
      table.put(Section.LESSONS.key(name), next);
      ShuffleBatch.POOLS.sendToAll(
          List.of(new PoolMessage(name, partition, next)), partitions, shards);
    }
  }
}
