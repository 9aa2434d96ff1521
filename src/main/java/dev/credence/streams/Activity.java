package dev.credence.streams;

import dev.credence.message.Reason;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.streams.processor.TaskId;

/** What one instance has done since it started. Work that a failure undoes is counted again. */
public final class Activity {
  /** How long after a full poll the instance still counts as working through a backlog. */
  private static final long BEHIND_MILLIS = 150;

  private static final int BACKLOG_PARCEL_BYTES = 16 * 1024;
  private static final long DECIDING_MILLIS = 2000;

  final LongAdder events = new LongAdder();
  final LongAdder skipped = new LongAdder();
  final LongAdder decisions = new LongAdder();
  final Map<TaskId, Long> pendingTrials = new ConcurrentHashMap<>();
  final Map<TaskId, Long> oldestChanges = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> rejects = new ConcurrentHashMap<>();
  private volatile long backlogSeenAt;
  private volatile long requestSeenAt;

  Activity() {}

  /** Returns how many events were read. */
  public long events() {
    return events.sum();
  }

  /** Returns how many records no input's {@code where} selected. */
  public long skipped() {
    return skipped.sum();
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

  void sawRequest(long now) {
    requestSeenAt = now;
  }

  boolean isDeciding(long now) {
    return now - requestSeenAt < DECIDING_MILLIS;
  }

  void sawBacklog(long now) {
    backlogSeenAt = now;
  }

  /**
   * Only a full poll makes a large parcel, and no input is polled while such parcels are worked on.
   */
  void finishedParcel(byte[] parcel) {
    if (parcel.length >= BACKLOG_PARCEL_BYTES) {
      sawBacklog(System.currentTimeMillis());
    }
  }

  boolean isBehind(long now) {
    return now - backlogSeenAt < BEHIND_MILLIS;
  }
}
