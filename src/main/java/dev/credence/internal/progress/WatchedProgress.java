package dev.credence.internal.progress;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Progress that is found from the cluster's offsets. Requests and expiry each have a watch of their
 * own, because another producer's open transaction must not hold a decision up for long, while
 * expiry has to wait for it in case it hides a reward.
 */
final class WatchedProgress implements InputProgress {
  private static final long REQUESTS_PATIENCE_MILLIS = 250;

  private final InputWatch expiry;
  private final @Nullable InputWatch requests;

  WatchedProgress(OffsetSource.Connector forExpiry, OffsetSource.@Nullable Connector forRequests) {
    expiry = new InputWatch(forExpiry, System::currentTimeMillis, Long.MAX_VALUE);
    requests =
        forRequests == null
            ? null
            : new InputWatch(forRequests, RequestClock::now, REQUESTS_PATIENCE_MILLIS);
  }

  @Override
  public Task join(Stage stage, int partition, Map<String, Object> streamsConfig) {
    return new WatchedTask(stage, partition, streamsConfig, expiry, requests);
  }

  @Override
  public void expectRequests(long time) {
    if (requests != null) {
      requests.demand(time);
    }
  }
}
