package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.pooling.Pooling;
import dev.credence.internal.publish.RankIndex;
import dev.credence.internal.storage.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Visits the stored keys in small steps: all of them after a start, to fill the ranking, the filter
 * and the samples, and whenever a pool has moved, those that were published under an earlier one.
 */
final class KeySurvey {
  private static final int PAGE = 256;

  /**
   * The rest after a survey grows with the keys, so that surveys take a small share of the time.
   */
  private static final double REST_MILLIS_FOR_EACH_KEY = 0.03;

  private static final long NEVER = Long.MAX_VALUE;

  /** A pool, and since when its model's pools have stayed near it. */
  private record Anchor(Pool pool, long since) {}

  private final Rules rules;
  private final KeyStore store;
  private final Pooling pooling;
  private final RankIndex ranking;
  private final int partitions;
  private final Map<String, Anchor> anchors = new HashMap<>();

  /** The pools that have moved since the last survey began, and those that it is for. */
  private Set<String> moved = new HashSet<>();

  private @Nullable Set<String> underWay;

  private boolean isFirst = true;
  private boolean fillsRanking;
  private long due;
  private @Nullable String reached;
  private long visited;

  KeySurvey(
      Rules rules, KeyStore store, Pooling pooling, RankIndex ranking, int partitions, long now) {
    this.rules = rules;
    this.store = store;
    this.pooling = pooling;
    this.ranking = ranking;
    this.partitions = partitions;
    due = now;
    poolsChanged(now);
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
    return underWay != null || !moved.isEmpty() ? due : NEVER;
  }

  void poolsChanged(long now) {
    for (Model model : rules.models()) {
      Anchor anchor = anchors.get(model.poolName());
      if (anchor == null || pooling.poolOf(model).isFarFrom(anchor.pool)) {
        anchors.put(model.poolName(), new Anchor(pooling.poolOf(model), now));
        moved.add(model.poolName());
      }
    }
  }

  /**
   * Visits a few keys. The visitor returns a key's number of arms. Returns false if nothing is due.
   */
  boolean step(long now, ToIntFunction<String> visitor) {
    if (nextDue() > now) {
      return false;
    }
    Set<String> pools = underWay != null ? underWay : begin();
    List<Table.Row> rows = store.survey(reached, PAGE);
    int arms = 0;
    for (Table.Row row : rows) {
      String key = KeyStore.keyOf(row);
      reached = key;
      visited++;
      String pool = rules.modelFor(key).poolName();
      long publishedAt = KeyState.publishedAtIn(row.value());
      boolean isCurrent =
          publishedAt > requireNonNull(anchors.get(pool)).since && publishedAt <= now;
      arms += fillsRanking || (pools.contains(pool) && !isCurrent) ? visitor.applyAsInt(key) : 0;
      if (arms > PAGE) {
        return true;
      }
    }
    if (rows.size() < PAGE) {
      finish(now);
    }
    return true;
  }

  private Set<String> begin() {
    fillsRanking = ranking.lacksArms();
    if (fillsRanking) {
      ranking.beginPass();
    }
    underWay = moved;
    moved = new HashSet<>();
    return underWay;
  }

  private void finish(long now) {
    due = isFirst ? now : now + (long) (REST_MILLIS_FOR_EACH_KEY * visited * partitions);
    if (fillsRanking) {
      ranking.endPass();
    }
    isFirst = false;
    underWay = null;
    reached = null;
    visited = 0;
  }
}
