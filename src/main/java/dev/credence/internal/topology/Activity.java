package dev.credence.internal.topology;

import dev.credence.message.Reason;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.streams.processor.TaskId;

/** What one instance has done since it started. Work that a failure undoes is counted again. */
public final class Activity {
  final LongAdder events = new LongAdder();
  final LongAdder skipped = new LongAdder();
  final LongAdder lost = new LongAdder();
  final LongAdder replacedTimes = new LongAdder();
  final LongAdder decisions = new LongAdder();
  final Map<TaskId, Long> pendingTrials = new ConcurrentHashMap<>();
  final Map<TaskId, Long> oldestChanges = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> rejects = new ConcurrentHashMap<>();

  Activity() {}

  /** Returns how many events were read. */
  public long events() {
    return events.sum();
  }

  /** Returns how many records no input's {@code where} selected. */
  public long skipped() {
    return skipped.sum();
  }

  /** Returns how many records were deleted from the inputs before they were read. */
  public long lost() {
    return lost.sum();
  }

  /** Returns how many events stated a time later than their record's, and got the record's. */
  public long replacedTimes() {
    return replacedTimes.sum();
  }

  /** Returns how many decisions the topology drew. */
  public long decisions() {
    return decisions.sum();
  }

  /** Returns how many inputs were rejected for a reason. */
  public long rejects(Reason reason) {
    return rejects(reason.code()).sum();
  }

  /** Returns how many trials and rewards are being kept for attribution. */
  public long pendingTrials() {
    return pendingTrials.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns for how long the oldest change has been waiting to be published. */
  public Duration snapshotDelay() {
    long now = System.currentTimeMillis();
    return Duration.ofMillis(now - oldestChanges.values().stream().reduce(now, Math::min));
  }

  LongAdder rejects(String code) {
    return rejects.computeIfAbsent(code, unused -> new LongAdder());
  }
}
