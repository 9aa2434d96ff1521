package dev.credence.internal.progress;

import java.util.Map;

/** The progress of input that never waits to be read. */
final class ImmediateProgress implements InputProgress, InputProgress.Task {
  @Override
  public Task join(Stage stage, int partition, Map<String, Object> streamsConfig) {
    return this;
  }

  @Override
  public void expectRequests(long time) {}

  @Override
  public void readTo(long offset) {}

  @Override
  public Progress forExpiry() {
    return Progress.COMPLETE;
  }

  @Override
  public Progress forAlerts() {
    return Progress.COMPLETE;
  }

  @Override
  public Progress forRequests() {
    return Progress.COMPLETE;
  }

  @Override
  public void close() {}
}
