package dev.credence.internal.state;

import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.pooling.Pooling;
import dev.credence.internal.publish.RankIndex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Visits the stored keys in small steps: all of them after a start, to fill the ranking and the
 * samples, and a model's whenever its pool has moved.
 */
final class KeySurvey {
  private static final int PAGE = 64;

  /**
   * The rest after a survey grows with the keys, so that surveys take a small share of the time.
   */
  private static final double REST_MILLIS_FOR_EACH_KEY = 0.03;

  private static final long NEVER = Long.MAX_VALUE;

  private final Rules rules;
  private final KeyStore store;
  private final Pooling pooling;
  private final RankIndex ranking;
  private final int partitions;

  /** Each model's pool at the start of its last survey. */
  private final Map<String, Pool> surveyedWith = new HashMap<>();

  private Set<String> underWay = Set.of();
  private boolean isFirst = true;
  private boolean fillsRanking;
  private long due;
  private long restsUntil;
  private @Nullable String reached;
  private long visited;

  KeySurvey(
      Rules rules, KeyStore store, Pooling pooling, RankIndex ranking, int partitions, long now) {
    this.ranking = ranking;
    this.rules = rules;
    this.store = store;
    this.pooling = pooling;
    this.partitions = partitions;
    due = now;
  }

  /** Returns true until every key has been visited once. */
  boolean isFirst() {
    return isFirst;
  }

  /** Returns true if the visitor must put every arm in the ranking. */
  boolean fillsRanking() {
    return fillsRanking;
  }

  long nextDue() {
    return due;
  }

  /** Plans a survey if one is called for. */
  void poolsChanged(long now) {
    if (due == NEVER && rules.models().stream().anyMatch(this::hasMoved)) {
      due = Math.max(now, restsUntil);
    }
  }

  private boolean hasMoved(Model model) {
    Pool before = surveyedWith.get(model.poolName());
    return before == null || pooling.poolOf(model).isFarFrom(before);
  }

  /**
   * Visits a few keys. The visitor returns a key's number of arms. Returns false if nothing is due.
   */
  boolean step(long now, ToIntFunction<String> visitor) {
    if (due > now) {
      return false;
    }
    if (underWay.isEmpty()) {
      // A pool can move back during the rest.
      if (rules.models().stream().noneMatch(this::hasMoved)) {
        due = NEVER;
        return false;
      }
      begin();
    }
    List<String> keys = store.keys("", reached, PAGE);
    int arms = 0;
    for (String key : keys) {
      reached = key;
      visited++;
      arms += underWay.contains(rules.modelFor(key).poolName()) ? visitor.applyAsInt(key) : 0;
      if (arms > 4 * PAGE) {
        return true;
      }
    }
    if (keys.size() < PAGE) {
      finish(now);
    }
    return true;
  }

  private void begin() {
    fillsRanking = ranking.lacksArms();
    if (fillsRanking) {
      ranking.beginPass();
    }
    List<Model> moved =
        rules.models().stream().filter(model -> fillsRanking || hasMoved(model)).toList();
    moved.forEach(model -> surveyedWith.put(model.poolName(), pooling.poolOf(model)));
    underWay = moved.stream().map(Model::poolName).collect(Collectors.toSet());
  }

  private void finish(long now) {
    restsUntil = isFirst ? now : now + (long) (REST_MILLIS_FOR_EACH_KEY * visited * partitions);
    if (fillsRanking) {
      ranking.endPass();
    }
    isFirst = false;
    underWay = Set.of();
    reached = null;
    visited = 0;
    due = NEVER;
    poolsChanged(now);
  }
}
