package dev.credence.internal.progress;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compares how far one task has read with the watermarks. It knows that sooner than a commit shows
 * it.
 */
final class WatchedTask implements InputProgress.Task {
  private final Stage stage;
  private final int partition;
  private final List<InputWatch> joined = new ArrayList<>();
  private final Progress forExpiry;
  private final Progress forAlerts;
  private final Progress forRequests;
  private long position;

  WatchedTask(
      Stage stage,
      int partition,
      Map<String, Object> streamsConfig,
      InputWatch expiry,
      @Nullable InputWatch requests) {
    this.stage = stage;
    this.partition = partition;
    forExpiry = join(expiry, streamsConfig);
    Progress read = join(expiry, streamsConfig);
    forAlerts =
        time ->
            time + InputProgress.PRODUCERS_SKEW_MILLIS <= System.currentTimeMillis()
                && read.reached(time + InputProgress.PRODUCERS_SKEW_MILLIS);
    forRequests = requests == null ? Progress.COMPLETE : join(requests, streamsConfig);
  }

  @Override
  public void readTo(long offset) {
    position = offset;
  }

  @Override
  public Progress forExpiry() {
    return forExpiry;
  }

  @Override
  public Progress forAlerts() {
    return forAlerts;
  }

  @Override
  public Progress forRequests() {
    return forRequests;
  }

  private Progress join(InputWatch watch, Map<String, Object> streamsConfig) {
    watch.join(streamsConfig);
    joined.add(watch);
    return new Progress() {
      // The task keeps to one watermark until it passes it, as newer ones could stay ahead for
      // ever.
      private Watermarks.@Nullable Watermark awaited;

      private long reached;

      @Override
      public boolean reached(long time) {
        while (time > reached) {
          if (awaited == null) {
            awaited = watch.watermarks().firstSince(stage, time);
          }
          if (awaited == null || !hasRead(awaited, watch.watermarks())) {
            watch.demand(time);
            return false;
          }
          reached = awaited.time();
          awaited = null;
        }
        return true;
      }
    };
  }

  private boolean hasRead(Watermarks.Watermark watermark, Watermarks watermarks) {
    return watermark.ends().entrySet().stream()
        .filter(end -> end.getKey().partition() == partition)
        .allMatch(end -> Math.max(position, watermarks.readTo(end.getKey())) >= end.getValue());
  }

  @Override
  public void close() {
    joined.forEach(InputWatch::leave);
    joined.clear();
  }
}
