package dev.credence.streams;

/** What an instance has lately been pressed by: a backlog, or requests. It sets the tasks' pace. */
final class Pressure {
  private static final long BEHIND_MILLIS = 150;
  private static final long DECIDING_MILLIS = 2000;
  private static final int BACKLOG_PARCEL_BYTES = 16 * 1024;

  private volatile long backlogSeenAt;
  private volatile long requestSeenAt;

  void sawRequest(long now) {
    requestSeenAt = now;
  }

  boolean isDeciding(long now) {
    return now - requestSeenAt < DECIDING_MILLIS;
  }

  void sawBacklog(long now) {
    backlogSeenAt = now;
  }

  /** Only a large poll makes a large parcel, and no input is polled while those are worked on. */
  void finishedParcel(byte[] parcel) {
    if (parcel.length >= BACKLOG_PARCEL_BYTES) {
      sawBacklog(System.currentTimeMillis());
    }
  }

  boolean isBehind(long now) {
    return now - backlogSeenAt < BEHIND_MILLIS;
  }
}
