package dev.credence.internal.output;

import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import org.jspecify.annotations.Nullable;

/** Takes what a shard produces. */
public interface Outputs {
  /** Takes an arm's new snapshot; null is a tombstone. */
  void snapshot(String key, @Nullable String arm, @Nullable Snapshot snapshot);

  /** Takes a key's new weights; null is a tombstone. */
  void weights(String key, @Nullable Weights weights);

  /** Takes a decision, with its request's packed headers. */
  void decision(Decision decision, byte[] headers);

  /** Takes a change in an alert's state. */
  void alert(Alert alert);

  /** Takes an event that could not be used. */
  void reject(Reject reject);
}
