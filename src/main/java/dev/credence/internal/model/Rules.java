package dev.credence.internal.model;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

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
    AttributionWindow attribution) {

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

  /** Returns a copy in which every model that chooses among arms has its policy changed. */
  public Rules withArms(UnaryOperator<Policy.Arms> change) {
    return new Rules(
        models.stream().map(model -> model.withArms(change)).toList(),
        seed,
        snapshotInterval,
        publishGrid,
        attribution);
  }

  /** Returns a copy in which every model learns its prior, or states a uniform one. */
  public Rules withPrior(Model.PriorKind kind) {
    return new Rules(
        models.stream().map(model -> model.withPrior(kind)).toList(),
        seed,
        snapshotInterval,
        publishGrid,
        attribution);
  }

  /** Returns a number that changes whenever any model, or their order, does. */
  public long fingerprint() {
    return models.stream().mapToLong(Model::fingerprint).reduce(0, (sum, next) -> 31 * sum + next);
  }
}
