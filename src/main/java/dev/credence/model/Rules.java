package dev.credence.model;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Every setting that the computation depends on.
 *
 * @param models in order of precedence; the last matches every key
 * @param publishGrid whether snapshots carry {@code support} and {@code probs}
 */
public record Rules(
    List<Model> models,
    long seed,
    Duration snapshotInterval,
    boolean publishGrid,
    Duration attributionWindow) {
  private static final Duration LEAST_GRACE = Duration.ofSeconds(5);

  /** Returns the first model that matches a key. */
  public Model modelFor(String key) {
    int last = models.size() - 1;
    for (int i = 0; i < last; i++) {
      if (models.get(i).pattern().matches(key)) {
        return models.get(i);
      }
    }
    return models.get(last);
  }

  /** Returns how long a trial or a reward waits for the other: the window, and time to be late. */
  public Duration attributionRetention() {
    return attributionWindow.plus(
        Collections.max(List.of(attributionWindow.dividedBy(4), LEAST_GRACE)));
  }

  /** Returns a number that changes whenever any model, or their order, does. */
  public long fingerprint() {
    return models.stream().mapToLong(Model::fingerprint).reduce(0, (sum, next) -> 31 * sum + next);
  }
}
