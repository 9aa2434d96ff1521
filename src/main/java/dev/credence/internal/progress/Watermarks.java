package dev.credence.internal.progress;

import java.util.EnumMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What {@link Probes} have found, for the tasks' threads to read. */
final class Watermarks {
  private static final int MOST_KEPT = 64;

  /** All that was written before the time has reached a stage, once it has read to these ends. */
  record Watermark(long time, Map<TopicPartition, Long> ends) {}

  private final Map<Stage, NavigableMap<Long, Watermark>> byStage = new EnumMap<>(Stage.class);
  private volatile Map<TopicPartition, Long> read = Map.of();

  synchronized void add(Stage stage, Watermark watermark) {
    NavigableMap<Long, Watermark> watermarks = of(stage);
    watermarks.put(watermark.time, watermark);
    if (watermarks.size() > MOST_KEPT) {
      watermarks.pollFirstEntry();
    }
  }

  /** Returns the earliest watermark that is no earlier than a time. */
  synchronized @Nullable Watermark firstSince(Stage stage, long time) {
    Map.Entry<Long, Watermark> first = of(stage).ceilingEntry(time);
    return first == null ? null : first.getValue();
  }

  void setRead(Map<TopicPartition, Long> offsets) {
    read = offsets;
  }

  /** Returns how far the group is known to have read. */
  long readTo(TopicPartition partition) {
    return read.getOrDefault(partition, 0L);
  }

  private NavigableMap<Long, Watermark> of(Stage stage) {
    return byStage.computeIfAbsent(stage, _ -> new TreeMap<>());
  }
}
